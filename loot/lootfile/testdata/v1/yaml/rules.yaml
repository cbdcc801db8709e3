# Version 1 of the format. Never change this folder: every release must read it.
version: 1
vars: {level: 1, luck: 0.5, weapon: sword, heroic: false}
items:
  crown: {name: Sunken Crown, stack: false, meta: {icon: ui/crown.png, tier: 3}}
pity:
  crown: {ramp: {40: 1%, 60: 5%}, hard: 80, resets: [pearl]}
  pearl: {prd: true}
x-coins: &coins {item: coin, count: 900-1500}
tables:
  kraken:
    chance: 90%
    when: level >= 10
    groups:
      - name: hoard
        mode: all
        entries:
          - *coins
          - {item: 墨汁, chance: 1/3, count: 2-4}
      - name: gear
        rolls: 1-2
        unique: true
        entries:
          - {item: 007, weight: '1 + min(2, luck)', when: weapon == "spear" and not heroic}
          - {from: flotsam, weight: 12.5, count: 2}
          - {item: nothing, weight: 1200}
      - name: rare
        mode: first
        chance: 50%
        when: heroic
        entries:
          - {item: crown, chance: 0.25%, pity: crown}
          - {item: pearl, chance: 20%, pity: pearl}
  flotsam:
    groups:
      - entries: [{item: rope, weight: 3}, {item: épée, weight: 0.5}]
