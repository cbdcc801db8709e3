package main

// An entity names an NPC, and is never reused.
type entity uint64

// A crowd has a column for each component, as an entity component system does.
type crowd struct {
	ids      []entity
	kind     []uint8
	health   []int16
	move     []int8
	cooldown [][moves]uint8
	ready    []uint64 // a bit for each move that is not cooling down
}

func (c *crowd) add(id entity) {
	c.ids, c.kind, c.health = append(c.ids, id), append(c.kind, 0), append(c.health, fullHealth)
	c.move, c.cooldown, c.ready = append(c.move, wait), append(c.cooldown, [moves]uint8{}), append(c.ready, 1<<moves-1)
}

// part returns some of the NPCs, in the same memory.
func (c crowd) part(from, to int) crowd {
	return crowd{c.ids[from:to], c.kind[from:to], c.health[from:to], c.move[from:to], c.cooldown[from:to], c.ready[from:to]}
}

// only returns a copy of the NPCs that pass a test.
func (c crowd) only(keep func(i int) bool) crowd {
	var places []int
	for i := range c.ids {
		if keep(i) {
			places = append(places, i)
		}
	}
	return c.at(places)
}

// at returns a copy of the NPCs at some places.
func (c crowd) at(places []int) crowd {
	return crowd{
		gather(c.ids, places), gather(c.kind, places), gather(c.health, places),
		gather(c.move, places), gather(c.cooldown, places), gather(c.ready, places),
	}
}

func gather[T any](column []T, places []int) []T {
	copied := make([]T, len(places))
	for i, place := range places {
		copied[i] = column[place]
	}
	return copied
}
