version: 1
vars: {level: 1, luck: 0, hard: false}
items:
  blade: {name: 屠龙刀, stack: false}
tables:
  boss:
    chance: 95%
    groups:
      - mode: all
        entries:
          - {item: gold, count: 800-1200}
          - {item: mount, chance: 0.05%}
      - entries:
          - {item: blade, weight: 1 + luck, when: level >= 40}
          - {from: common, weight: 3}
  common:
    groups:
      - entries: [{item: potion, weight: 3}, {item: arrow, weight: 1, count: 20}]
