# A box gacha: each player draws from a hundred tickets, and none is put back.
# From the root of the repository:
#
#   go run ./cmd/lots roll examples/loot/festival.yaml --table festival -n 10 --state player.json
#   go run ./cmd/lots odds examples/loot/festival.yaml --table festival --until paper_crown
version: 1

items:
  paper_crown: {name: Paper Crown, stack: false, tags: [cosmetic], value: 5000}
  lantern: {name: Lantern, tags: [cosmetic], value: 400}
  firework: {name: Firework, value: 20}
  dumpling: {name: Dumpling, value: 5}

tables:
  festival:
    groups:
      - box: festival
        refill: true
        entries:
          - {item: paper_crown}
          - {item: lantern, copies: 4}
          - {item: firework, copies: 25, count: 3}
          - {item: dumpling, copies: 70, count: 1-2}
