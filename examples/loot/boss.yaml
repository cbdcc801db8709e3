# A raid boss. From the root of the repository:
#
#   go run ./cmd/lots roll examples/loot/boss.yaml --table frost_giant --var level=60 --explain
#   go run ./cmd/lots odds examples/loot/boss.yaml --table frost_giant --var heroic=true
version: 1

vars:
  level: 1
  luck: 0
  heroic: false

items:
  glacier_maul: {name: Glacier Maul, stack: false, meta: {icon: maul.png, slot: two-hand}}
  rime_crown: {name: Rime Crown, stack: false, meta: {icon: crown.png, slot: head}}
  mammoth: {name: War Mammoth, stack: false}

pity:
  # The chance climbs from the 100th kill without one, and the 250th is certain.
  mammoth: {ramp: {100: 0.2%}, hard: 250}
  # One kill in five, without long streaks either way.
  rune: {prd: true}

tables:
  frost_giant:
    groups:
      - name: spoils
        mode: all
        entries:
          - {item: gold, count: 400-650}
          - {item: frost_shard, chance: 40%, count: 1-3}
          - {item: rune, chance: 1/5, pity: rune}
      - name: gear
        rolls: 2
        unique: true
        entries:
          - {item: glacier_maul, weight: 2 + luck, when: level >= 50}
          - {item: rime_crown, weight: 5 + luck}
          - {from: giant_supplies, weight: 60}
          - {item: nothing, weight: 33}
      - name: mount
        when: heroic
        entries:
          - {item: mammoth, chance: 0.1%, pity: mammoth}

  giant_supplies:
    groups:
      - entries:
          - {item: healing_draught, weight: 6, count: 1-2}
          - {item: whetstone, weight: 3}
          - {item: gold, weight: 1, count: 1000}
