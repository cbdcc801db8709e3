version: 1
vars: {looting: 0}
items:
  crown: {tags: [legend], value: 5000}
  sceptre: {tags: [legend], value: 3000}
  bone: {value: 2}
tables:
  skeleton:
    groups:
      - mode: all
        entries:
          - {item: bone, count: 0..2 + looting}
          - {item: sceptre, chance: 1%}
  summer:
    groups:
      - box: summer
        refill: true
        entries:
          - {item: crown}
          - {item: gem, copies: 9, count: 10}
          - {from: skeleton, copies: 90}
