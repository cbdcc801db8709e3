# The golden rules for boxes, amounts from variables and the later functions.
version: 1
vars: {looting: 2, party: 3, level: 17, today: "2026-10-31"}
items:
  crown: {stack: false, tags: [legend], value: 5000}
pity:
  skull: {hard: 4}
tables:
  skeleton:
    groups:
      - mode: all
        rolls: 1..ceil(party / 2)
        entries:
          - {item: bone, count: 0..2 + looting}
          - {item: coin, count: 'round(level * 1.5)..mod(level, 10)'}
          - {item: candy, chance: 'if(today >= "2026-10-24" and today < "2026-11", 20%, 0)'}
          - {item: skull, chance: '1 - pow(0.99, level)', pity: skull}
  summer:
    groups:
      - box: summer
        refill: true
        entries:
          - {item: crown}
          - {item: gem, copies: 4, count: 10}
          - {item: gem, copies: 3, count: 1..party * 2}
          - {from: skeleton, copies: 2}
          - {item: nothing, copies: 9}
          - {item: gem, copies: 5, count: 10}
  ten_pull:
    groups:
      - entries: [{from: summer, count: 10}]
  bag:
    groups:
      - {box: 袋, refill: true, rolls: 2, entries: [{item: I}, {item: O}, {item: T, count: 1-2}]}
  daily:
    groups:
      - {box: daily, entries: [{item: key}]}
