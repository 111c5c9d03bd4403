# The demo: how Democratic and Republican presidents spoke of women, men, the poor and the rich in
# the State of the Union addresses. docs/config.md describes every key.
#
# The text has 1.4M tokens, where the papers have hundreds of millions. So the periods are long and
# the vectors short, and most differences should turn out to be noise.
name: demo
language: en
corpus:
  - format: sotu
    sources: [Democratic, Republican]
years: [1861, 2020]
periods:
  coarse: {years: 40}
  fine: {years: 10, pooled: true}
training:
  dimensions: 100
  window: 5
  min_count: 5
  epochs: 10
groups:
  woman: resources/en/woman.txt
  man: resources/en/man.txt
  poor: resources/en/poor.txt
  rich: resources/en/rich.txt
comparisons:
  gender: [woman, man]
  wealth: [poor, rich]
targets:
  occupations: resources/en/occupations.txt
  family: [home, homes, family, families, children, child, parents, marriage, household, care]
traits: resources/en/traits.csv
attributes:
  pleasant: resources/en/pleasant.txt
  unpleasant: resources/en/unpleasant.txt
events:
  New Deal: {year: 1931, window: 30}
  second-wave feminism: {year: 1971, window: 30}
