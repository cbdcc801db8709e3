version: 1
vars: {level: 1, season: winter}
items:
  witch: {name: Ember Witch, tags: [legend], value: 1000}
  knight: {name: Tide Knight, tags: [legend], value: 600}
  bow: {name: Storm Bow, tags: [epic], value: 50}
  fan: {name: Iron Fan, tags: [epic], value: 50}
  dust: {name: Stardust, value: 1}
  crown: {name: Summer Crown, tags: [legend]}
  gem: {name: Gem}
pity:
  legend: {ramp: {60: 4%}, hard: 80, resets: [epic]}
  epic: {hard: 10}
  featured: {hard: 2}
tables:
  pull:
    groups:
      - entries:
          - {from: legend, chance: 0.8%, pity: legend}
          - {from: epic, chance: 6%, pity: epic}
          - {item: dust, count: 15}
  ten_pull:
    groups: [{entries: [{from: pull, count: 10}]}]
  legend:
    groups: [{entries: [{item: witch, chance: 50%, pity: featured}, {item: knight}]}]
  epic:
    groups: [{entries: [{item: bow}, {item: fan}]}]
  summer:
    groups:
      - box: summer
        entries: [{item: crown}, {item: gem, copies: 3, count: 10}, {from: epic, copies: 6}]
  ogre:
    groups:
      - entries:
          - {from: epic, chance: 'min(2% + level * 0.5%, 25%)'}
          - {item: crown, chance: 1%, when: level >= 40 and season == "winter"}
          - {item: dust, count: 1..level}
