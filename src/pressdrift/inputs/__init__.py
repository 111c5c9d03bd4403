"""What all readers share (files, archives, tables, dates, filters), and outside vectors."""
