# The track never hits, so its counter is the number of rolls made.
version: 1
pity:
  rolls: {hard: 1000000000}
tables:
  counter:
    groups:
      - entries:
          - {item: jackpot, chance: 0%, pity: rolls}
          - {item: coin, count: 1-1000}
