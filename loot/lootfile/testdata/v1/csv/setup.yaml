version: 1
vars: {level: 1, luck: 0.5, weapon: sword, heroic: false}
items:
  crown: {name: Sunken Crown, stack: false, meta: {icon: ui/crown.png, tier: 3}}
pity:
  crown: {ramp: {40: 1%, 60: 5%}, hard: 80, resets: [pearl]}
  pearl: {prd: true}
