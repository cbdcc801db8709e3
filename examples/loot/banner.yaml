# A gacha banner with soft pity, hard pity and a featured guarantee. From the
# root of the repository:
#
#   go run ./cmd/lots roll examples/loot/banner.yaml --table ten_pull --state player.json
#   go run ./cmd/lots odds examples/loot/banner.yaml --table pull
version: 1

items:
  ember_witch: {name: Ember Witch, tags: [legend], stack: false}
  tide_knight: {name: Tide Knight, tags: [legend], stack: false}
  moss_oracle: {name: Moss Oracle, tags: [legend], stack: false}
  storm_bow: {name: Storm Bow, tags: [epic]}
  iron_fan: {name: Iron Fan, tags: [epic]}
  glass_staff: {name: Glass Staff, tags: [epic]}
  stardust: {name: Stardust}

pity:
  # Each pull from the 60th adds 4 points, and the 80th is certain.
  legend: {ramp: {60: 4%}, hard: 80, resets: [epic]}
  # Every ten pulls hold an epic or a legend.
  epic: {hard: 10}
  # After a legend that is not the featured one, the next is.
  featured: {hard: 2}

tables:
  pull:
    groups:
      - entries:
          - {from: legend, chance: 0.8%, pity: legend}
          - {from: epic, chance: 6%, pity: epic}
          - {item: stardust, count: 15}

  ten_pull:
    groups:
      - entries: [{from: pull, count: 10}]

  legend:
    groups:
      - entries:
          - {item: ember_witch, chance: 50%, pity: featured}
          - {item: tide_knight}
          - {item: moss_oracle}

  epic:
    groups:
      - entries: [{item: storm_bow}, {item: iron_fan}, {item: glass_staff}]
