version: 1
items:
  star: {name: 星辉剑士}
  adept: {name: Moonlit Adept}
  shard: {name: 灵石碎片}
pity:
  five: {ramp: {74: 6%}, hard: 90}
  four: {ramp: {9: 51%}}
tables:
  banner:
    groups:
      - entries:
          - {item: star, chance: 0.6%, pity: five}
          - {item: adept, chance: 5.1%, pity: four}
          - {item: shard, count: 2-5}
