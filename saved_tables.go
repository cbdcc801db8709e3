package alias

import (
	"encoding/binary"
	"fmt"
	"math"
)

// The Marshal methods have value receivers, or JSON would write {} for a field
// that is not a pointer.

// MarshalBinary returns t's columns, 8 bytes an item, in a form that every later
// release can read on any architecture. It fails only for a zero Table.
func (t Table) MarshalBinary() ([]byte, error) {
	if t.Len() == 0 {
		return nil, tableForm.errZero("New")
	}
	return seal(t.appendTo(tableForm.begin(t.savedSize()))), nil
}

// UnmarshalBinary makes t the table that [Table.MarshalBinary] saved, which draws
// the same items. It is for a new Table: nothing else may be using t.
//
// The data need not be trusted: whatever loads is a table that is safe to draw
// from. On an error, t is unchanged.
func (t *Table) UnmarshalBinary(data []byte) error {
	body, err := tableForm.open(data)
	if err != nil {
		return err
	}
	loaded, err := tableForm.readTable(body)
	if err != nil {
		return err
	}
	*t = *loaded
	return nil
}

// MarshalText returns the binary form in base64, which is how a Table appears in JSON.
func (t Table) MarshalText() ([]byte, error) { return asText(t.MarshalBinary()) }

// UnmarshalText is [Table.UnmarshalBinary] for what [Table.MarshalText] saved.
func (t *Table) UnmarshalText(text []byte) error { return tableForm.fromText(t, text) }

// MarshalBinary returns the sampler's table and its place in its stream, in a
// form that every later release can read. It fails only for a zero Sampler.
//
// For samplers that share a table, it is smaller to save the table once and
// draw with a [Rand] each.
func (s Sampler) MarshalBinary() ([]byte, error) {
	if s.table == nil || s.table.Len() == 0 {
		return nil, samplerForm.errZero("Table.Sampler")
	}
	data := s.rand.appendTo(samplerForm.begin(savedRandSize + s.table.savedSize()))
	return seal(s.table.appendTo(data)), nil
}

// UnmarshalBinary restores what [Sampler.MarshalBinary] saved, with a table of
// its own. The data need not be trusted. On an error, s is unchanged.
func (s *Sampler) UnmarshalBinary(data []byte) error {
	body, err := samplerForm.open(data)
	if err != nil {
		return err
	}
	r := new(Rand)
	if err := samplerForm.readRand(r, body[:min(len(body), savedRandSize)]); err != nil {
		return err
	}
	t, err := samplerForm.readTable(body[savedRandSize:])
	if err != nil {
		return err
	}
	s.table, s.rand = t, r
	return nil
}

// MarshalText returns the binary form in base64, which is how a Sampler appears in JSON.
func (s Sampler) MarshalText() ([]byte, error) { return asText(s.MarshalBinary()) }

// UnmarshalText is [Sampler.UnmarshalBinary] for what [Sampler.MarshalText] saved.
func (s *Sampler) UnmarshalText(text []byte) error { return samplerForm.fromText(s, text) }

// MarshalBinary returns b's tables, 8 bytes an item and 4 a table, in a form that
// every later release can read on any architecture. It fails only for a zero Bank.
func (b Bank) MarshalBinary() ([]byte, error) {
	if b.Len() == 0 {
		return nil, bankForm.errZero("NewBank")
	}
	data := bankForm.begin(countSize*(1+b.Len()) + columnSize*len(b.quick))
	data = binary.LittleEndian.AppendUint32(data, uint32(b.Len()))
	for _, s := range b.spans {
		data = binary.LittleEndian.AppendUint32(data, s.size)
	}
	for _, s := range b.spans {
		data = b.columns(s).appendTo(data)
	}
	return seal(data), nil
}

// UnmarshalBinary makes b the bank that [Bank.MarshalBinary] saved, which draws
// the same items. It is for a new Bank: nothing else may be using b, and it
// must not be a [BankBuilder]'s.
//
// The data need not be trusted: whatever loads is a bank that is safe to draw
// from. On an error, b is unchanged.
func (b *Bank) UnmarshalBinary(data []byte) error {
	body, err := bankForm.open(data)
	if err != nil {
		return err
	}
	tables, body, err := bankForm.readCount(body, "tables", countSize)
	if err != nil {
		return err
	}
	sizes, body := body[:countSize*tables], body[countSize*tables:]
	sizeOf := func(table int) uint32 { return binary.LittleEndian.Uint32(sizes[countSize*table:]) }
	var items, columns uint64
	for i := range tables {
		items, columns = items+uint64(sizeOf(i)), columns+uint64(room(int(sizeOf(i))))
	}
	if err := bankForm.checkColumns(body, items); err != nil {
		return err
	}
	loaded, err := makeBank(tables, columns, func(i int, accept []float32, alias []int32) (int, error) {
		size := int(sizeOf(i))
		if err := readColumns(accept[:size], alias, body); err != nil {
			return 0, bankForm.damaged("table %d: %w", i, err)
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
func (b Bank) MarshalText() ([]byte, error) { return asText(b.MarshalBinary()) }

// UnmarshalText is [Bank.UnmarshalBinary] for what [Bank.MarshalText] saved.
func (b *Bank) UnmarshalText(text []byte) error { return bankForm.fromText(b, text) }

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

func (f form) readTable(body []byte) (*Table, error) {
	items, body, err := f.readCount(body, "items", columnSize)
	if err != nil {
		return nil, err
	}
	if err := f.checkColumns(body, uint64(items)); err != nil {
		return nil, err
	}
	t := new(Table)
	t.resize(items)
	if err := readColumns(t.accept, t.alias, body); err != nil {
		return nil, f.damaged("%w", err)
	}
	t.derive()
	return t, nil
}

// readCount reads how many things of some size follow. They must all be there,
// so that a few bytes cannot ask for much memory.
func (f form) readCount(body []byte, things string, size int) (count int, rest []byte, err error) {
	if len(body) < countSize {
		return 0, nil, f.damaged("no number of %s", things)
	}
	n, rest := uint64(binary.LittleEndian.Uint32(body)), body[countSize:]
	if n == 0 || n > uint64(len(rest)/size) {
		return 0, nil, f.damaged("%d %s in %d bytes", n, things, len(rest))
	}
	return int(n), rest, checkCount(n)
}

func (f form) checkColumns(body []byte, items uint64) error {
	if len(body)%columnSize != 0 || uint64(len(body)/columnSize) != items {
		return f.damaged("%d items in %d bytes", items, len(body))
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
			return fmt.Errorf("column %d has the accept %v", i, accept[i])
		}
		if other >= uint32(len(accept)) {
			return fmt.Errorf("column %d of %d has the alias %d", i, len(accept), other)
		}
	}
	return nil
}
