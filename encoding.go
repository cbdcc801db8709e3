package alias

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/alias/alias/internal/envelope"
)

// The Marshal methods have value receivers, or JSON would write {} for a field
// that is not a pointer. YAML looks only at exported fields, so without the IsZero and
// UnmarshalYAML methods it would omit a value that holds data, and load a mapping as nothing.

// The body of a saved Rand is the number of words already read from the current
// step, the eight lanes before that step, and the side generator. Nothing in it
// depends on the size of the buffer.
const savedRandSize = 1 + (laneCount+1)*4*8

// MarshalBinary returns r's place in its stream, in a form that every later
// release can read. It never fails.
func (r Rand) MarshalBinary() ([]byte, error) {
	return envelope.Seal(r.appendTo(envelope.Rand.Begin(savedRandSize))), nil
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
	body, err := envelope.Rand.Open(data)
	if err != nil {
		return err
	}
	return readRand(envelope.Rand, r, body)
}

func readRand(f envelope.Format, r *Rand, body []byte) error {
	if len(body) != savedRandSize {
		return f.Damaged("its generators have %d bytes, want %d", len(body), savedRandSize)
	}
	read := int(body[0])
	if read >= stepWords {
		return f.Damaged("word %d of a step of %d", read, stepWords)
	}
	var generators [laneCount + 1]xoshiro
	for i := range generators {
		for j := range generators[i] {
			generators[i][j] = binary.LittleEndian.Uint64(body[1+32*i+8*j:])
		}
		if generators[i] == (xoshiro{}) {
			return f.Damaged("generator %d is all zeros", i)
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
func (r Rand) MarshalText() ([]byte, error) { return envelope.AsText(r.MarshalBinary()) }

// UnmarshalText restores what [Rand.MarshalText] saved.
// On an error, r is unchanged.
func (r *Rand) UnmarshalText(text []byte) error { return envelope.Rand.FromText(r, text) }

// MarshalBinary returns t's columns, 8 bytes an item, in a form that every later
// release can read on any architecture. It fails only for a zero Table.
func (t Table) MarshalBinary() ([]byte, error) {
	if t.Len() == 0 {
		return nil, envelope.Table.ErrZero("New")
	}
	return envelope.Seal(t.appendTo(envelope.Table.Begin(t.savedSize()))), nil
}

// UnmarshalBinary makes t the table that [Table.MarshalBinary] saved, which draws
// the same items. Nothing else may be using t.
//
// The data need not be trusted: whatever loads is a table that is safe to draw
// from. On an error, t is unchanged.
func (t *Table) UnmarshalBinary(data []byte) error {
	body, err := envelope.Table.Open(data)
	if err != nil {
		return err
	}
	loaded, err := readTable(envelope.Table, body)
	if err != nil {
		return err
	}
	*t = *loaded
	return nil
}

// MarshalText returns the binary form in base64, which is how a Table appears in JSON.
func (t Table) MarshalText() ([]byte, error) { return envelope.AsText(t.MarshalBinary()) }

// UnmarshalText is [Table.UnmarshalBinary] for what [Table.MarshalText] saved.
func (t *Table) UnmarshalText(text []byte) error { return envelope.Table.FromText(t, text) }

// MarshalBinary returns the sampler's table and its place in its stream, in a
// form that every later release can read. It fails only for a zero Sampler.
//
// For samplers that share a table, it is smaller to save the table once and
// draw with a [Rand] each.
func (s Sampler) MarshalBinary() ([]byte, error) {
	if s.table == nil || s.table.Len() == 0 {
		return nil, envelope.Sampler.ErrZero("Table.Sampler")
	}
	data := s.rand.appendTo(envelope.Sampler.Begin(savedRandSize + s.table.savedSize()))
	return envelope.Seal(s.table.appendTo(data)), nil
}

// UnmarshalBinary restores what [Sampler.MarshalBinary] saved, with a table of
// its own. The data need not be trusted. On an error, s is unchanged.
func (s *Sampler) UnmarshalBinary(data []byte) error {
	body, err := envelope.Sampler.Open(data)
	if err != nil {
		return err
	}
	r := new(Rand)
	if err := readRand(envelope.Sampler, r, body[:min(len(body), savedRandSize)]); err != nil {
		return err
	}
	t, err := readTable(envelope.Sampler, body[savedRandSize:])
	if err != nil {
		return err
	}
	s.table, s.rand = t, *r
	return nil
}

// MarshalText returns the binary form in base64, which is how a Sampler appears in JSON.
func (s Sampler) MarshalText() ([]byte, error) { return envelope.AsText(s.MarshalBinary()) }

// UnmarshalText is [Sampler.UnmarshalBinary] for what [Sampler.MarshalText] saved.
func (s *Sampler) UnmarshalText(text []byte) error { return envelope.Sampler.FromText(s, text) }

// MarshalBinary returns b's tables in a form that every later release can read on
// any architecture. It takes 8 bytes for each item and 4 for each table. It fails
// only for a zero Bank.
func (b Bank) MarshalBinary() ([]byte, error) {
	if b.Len() == 0 {
		return nil, envelope.Bank.ErrZero("NewBank")
	}
	data := envelope.Bank.Begin(countSize*(1+b.Len()) + columnSize*len(b.quick))
	data = binary.LittleEndian.AppendUint32(data, uint32(b.Len()))
	for _, s := range b.spans {
		data = binary.LittleEndian.AppendUint32(data, s.Size)
	}
	for _, s := range b.spans {
		data = b.columns(s).appendTo(data)
	}
	return envelope.Seal(data), nil
}

// UnmarshalBinary makes b the bank that [Bank.MarshalBinary] saved, which draws
// the same items. Nothing else may be using b, and b must not belong to a
// [BankBuilder].
//
// The data need not be trusted: whatever loads is a bank that is safe to draw
// from. On an error, b is unchanged.
func (b *Bank) UnmarshalBinary(data []byte) error {
	body, err := envelope.Bank.Open(data)
	if err != nil {
		return err
	}
	tables, body, err := readCount(envelope.Bank, body, "tables", countSize)
	if err != nil {
		return err
	}
	sizes, body := body[:countSize*tables], body[countSize*tables:]
	sizeOf := func(table int) uint32 { return binary.LittleEndian.Uint32(sizes[countSize*table:]) }
	var items, columns uint64
	for i := range tables {
		items, columns = items+uint64(sizeOf(i)), columns+uint64(columnsFor(int(sizeOf(i))))
	}
	if err := checkColumns(envelope.Bank, body, items); err != nil {
		return err
	}
	loaded, err := makeBank(tables, columns, func(i int, accept []float32, alias []int32) (int, error) {
		size := int(sizeOf(i))
		if err := readColumns(accept[:size], alias, body); err != nil {
			return 0, envelope.Bank.Damaged("table %d: %w", i, err)
		}
		body = body[columnSize*size:]
		return size, nil
	})
	if err != nil {
		return err
	}
	*b = *loaded
	return nil
}

// MarshalText returns the binary form in base64, which is how a Bank appears in JSON.
func (b Bank) MarshalText() ([]byte, error) { return envelope.AsText(b.MarshalBinary()) }

// UnmarshalText is [Bank.UnmarshalBinary] for what [Bank.MarshalText] saved.
func (b *Bank) UnmarshalText(text []byte) error { return envelope.Bank.FromText(b, text) }

// UnmarshalYAML loads the text form, and refuses any other YAML.
func (r *Rand) UnmarshalYAML(decode func(any) error) error {
	return envelope.Rand.FromYAML(r, decode)
}

// UnmarshalYAML loads the text form, and refuses any other YAML.
func (t *Table) UnmarshalYAML(decode func(any) error) error {
	return envelope.Table.FromYAML(t, decode)
}

// UnmarshalYAML loads the text form, and refuses any other YAML.
func (s *Sampler) UnmarshalYAML(decode func(any) error) error {
	return envelope.Sampler.FromYAML(s, decode)
}

// UnmarshalYAML loads the text form, and refuses any other YAML.
func (b *Bank) UnmarshalYAML(decode func(any) error) error {
	return envelope.Bank.FromYAML(b, decode)
}

// IsZero reports whether r is the zero Rand. Encoders use it to omit empty fields.
func (r Rand) IsZero() bool { return r.side == xoshiro{} }

// IsZero reports whether t is the zero Table. Encoders use it to omit empty fields.
func (t Table) IsZero() bool { return t.Len() == 0 }

// IsZero reports whether s is the zero Sampler. Encoders use it to omit empty fields.
func (s Sampler) IsZero() bool { return s.table == nil }

// IsZero reports whether b is the zero Bank. Encoders use it to omit empty fields.
func (b Bank) IsZero() bool { return b.Len() == 0 }

// MarshalText always fails, so that an encoder does not save a Picker as {}.
// Save its items and weights: [NewPicker] makes the same picker from them.
func (Picker[T]) MarshalText() ([]byte, error) {
	return nil, errors.New("alias: cannot save a Picker; save the items and weights that it was made from")
}

// MarshalText always fails, so that an encoder does not save a BankBuilder as {}.
// Save its [BankBuilder.Bank], and give the loaded bank to [NewBankBuilder].
func (BankBuilder) MarshalText() ([]byte, error) {
	return nil, errors.New("alias: cannot save a BankBuilder; save its Bank")
}

// MarshalText always fails, so that an encoder does not save a Filter as {}.
// Save the argument that it was made from.
func (Filter) MarshalText() ([]byte, error) {
	return nil, errors.New("alias: cannot save a Filter; save the argument that it was made from")
}

// Sizes in a saved form, in bytes.
const (
	countSize  = 4
	columnSize = 8
)

func (t *Table) savedSize() int { return countSize + columnSize*t.Len() }

func (t *Table) appendTo(data []byte) []byte {
	return t.columns().appendTo(binary.LittleEndian.AppendUint32(data, uint32(t.Len())))
}

func (c columns) appendTo(data []byte) []byte {
	for i, accept := range c.accept {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(accept))
		data = binary.LittleEndian.AppendUint32(data, c.quick[i]&c.aliasMask)
	}
	return data
}

func readTable(f envelope.Format, body []byte) (*Table, error) {
	items, body, err := readCount(f, body, "items", columnSize)
	if err != nil {
		return nil, err
	}
	if err := checkColumns(f, body, uint64(items)); err != nil {
		return nil, err
	}
	t := new(Table)
	t.resize(items)
	if err := readColumns(t.accept, t.alias, body); err != nil {
		return nil, f.Damaged("%w", err)
	}
	t.derive()
	return t, nil
}

// readCount reads how many things of some size follow. They must all be there,
// so that a few bytes cannot ask for much memory.
func readCount(f envelope.Format, body []byte, things string, size int) (count int, rest []byte, err error) {
	if len(body) < countSize {
		return 0, nil, f.Damaged("no number of %s", things)
	}
	n, rest := uint64(binary.LittleEndian.Uint32(body)), body[countSize:]
	if n == 0 || n > uint64(len(rest)/size) {
		return 0, nil, f.Damaged("%d %s in %d bytes", n, things, len(rest))
	}
	return int(n), rest, checkCount(n)
}

func checkColumns(f envelope.Format, body []byte, items uint64) error {
	if len(body)%columnSize != 0 || uint64(len(body)/columnSize) != items {
		return f.Damaged("%d items in %d bytes", items, len(body))
	}
	return nil
}

// readColumns fills accept and alias. It admits only what a build can give each
// column, which is all that the kernels rely on.
func readColumns(accept []float32, alias []int32, data []byte) error {
	const least, most = 1 << 23, 127 << 23 // the bits of 2⁻¹²⁶ and of 1
	for i := range accept {
		column := data[columnSize*i:][:columnSize]
		bits, other := binary.LittleEndian.Uint32(column), binary.LittleEndian.Uint32(column[4:])
		accept[i], alias[i] = math.Float32frombits(bits), int32(other)
		if bits != 0 && (bits < least || bits > most) {
			return fmt.Errorf("column %d has the invalid accept probability %v", i, accept[i])
		}
		if other >= uint32(len(accept)) {
			return fmt.Errorf("column %d of %d has the alias %d", i, len(accept), other)
		}
	}
	return nil
}
