from pressdrift.cli import main

main()
