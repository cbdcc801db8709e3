package alias

import "encoding/binary"

// The body of a saved Rand is the number of words already read from the current
// step, the eight lanes before that step, and the side generator. Nothing in it
// depends on the size of the buffer.
const savedRandSize = 1 + (laneCount+1)*4*8

// MarshalBinary returns r's place in its stream, in a form that every later
// release can read. It never fails.
func (r Rand) MarshalBinary() ([]byte, error) {
	return seal(r.appendTo(randForm.begin(savedRandSize))), nil
}

func (r Rand) appendTo(data []byte) []byte {
	r.seedIfZero()
	stepsAhead := (-r.ahead + stepWords - 1) / stepWords
	data = append(data, byte(stepsAhead*stepWords+r.ahead))
	put := func(x xoshiro) {
		for _, s := range x {
			data = binary.LittleEndian.AppendUint64(data, s)
		}
	}
	for lane := range laneCount {
		x := r.lanes.get(lane)
		for range stepsAhead {
			x = x.previous()
		}
		put(x)
	}
	put(r.side)
	return data
}

// UnmarshalBinary restores what [Rand.MarshalBinary] saved.
// On an error, r is unchanged.
func (r *Rand) UnmarshalBinary(data []byte) error {
	body, err := randForm.open(data)
	if err != nil {
		return err
	}
	return randForm.readRand(r, body)
}

func (f form) readRand(r *Rand, body []byte) error {
	if len(body) != savedRandSize {
		return f.damaged("its generators have %d bytes, want %d", len(body), savedRandSize)
	}
	read := int(body[0])
	if read >= stepWords {
		return f.damaged("word %d of a step of %d", read, stepWords)
	}
	var generators [laneCount + 1]xoshiro
	for i := range generators {
		for j := range generators[i] {
			generators[i][j] = binary.LittleEndian.Uint64(body[1+32*i+8*j:])
		}
		if generators[i] == (xoshiro{}) {
			return f.damaged("generator %d is all zeros", i)
		}
	}
	for lane := range laneCount {
		r.lanes.set(lane, generators[lane])
	}
	r.side = generators[laneCount]
	r.refill()
	r.ahead += read
	return nil
}

// MarshalText returns the binary form in base64, which is how a Rand appears in
// JSON, whether it is held by pointer or by value.
func (r Rand) MarshalText() ([]byte, error) { return asText(r.MarshalBinary()) }

// UnmarshalText restores what [Rand.MarshalText] saved.
// On an error, r is unchanged.
func (r *Rand) UnmarshalText(text []byte) error { return randForm.fromText(r, text) }
