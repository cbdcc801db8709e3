# The golden rolls and receipt come from these rules, which use every feature.
version: 1
vars: {level: 45, luck: 0.3, kill: fire, hard: true}
items:
  blade: {name: Blade, stack: false, meta: {icon: blade.png}}
pity:
  mount: {ramp: {3: 0.1%, 6: 7%}, hard: 15}
  legend: {ramp: {14: 6%}, hard: 30, resets: [epic]}
  epic: {hard: 10}
  featured: {hard: 2}
  crit: {prd: true}
  scrap: {ramp: {2: 1.7}}
tables:
  boss:
    chance: 95%
    groups:
      - name: base
        mode: all
        entries:
          - {item: gold, count: 500-900}
          - {item: horn, chance: 2/7, count: 0-3}
      - name: gear
        rolls: 2
        unique: true
        entries:
          - {item: blade, weight: 7 + 3 * luck, when: level > 30 and kill != "ice"}
          - {from: junk, weight: 55}
          - {item: nothing, weight: 20}
      - name: rare
        when: hard
        entries:
          - {item: mount, chance: 0.5‰, pity: mount}
  junk:
    groups:
      - entries: [{item: gold, weight: 0.1, count: 10-20}, {item: bone, weight: 0.7}, {item: 骨头, chance: 1/9}]
  cave:
    when: not (level < 10 or !hard)
    chance: "min(1, 0.6 + luck)"
    groups:
      - mode: first
        rolls: 1-3
        entries:
          - {item: gem, chance: floor(level / 10) * 3%}
          - {item: blade, chance: 15%, pity: crit, count: 1-2}
          - {from: junk, chance: 1/2, count: 0-2}
      - mode: all
        chance: 2/3
        entries:
          - {item: moss, chance: "max(luck, 10%)", count: 1-9000000000}
          - {item: spark, chance: 1e-4, pity: crit}
      - entries:
          - {item: scrap, weight: 0.5, pity: scrap}
          - {item: relic, weight: 1e-12}
          - {item: dust, weight: level / 7}
  hoard:
    groups:
      - rolls: 4
        unique: true
        entries: [{item: a}, {item: b}, {item: c}, {item: d}, {item: e, chance: 30%}, {item: f}, {item: g}, {item: h}, {from: junk, weight: 4}]
  pull:
    groups:
      - entries:
          - {from: legend, chance: 0.6%, pity: legend}
          - {item: epic, chance: 5.1%, pity: epic}
          - {item: dust}
  legend:
    groups:
      - entries: [{item: featured, chance: 50%, pity: featured}, {item: standard}]
  ten_pull:
    groups:
      - entries: [{from: pull, count: 10}]
