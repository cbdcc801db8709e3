package plan

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math"
)

// Fingerprint hashes an encoding of the plan in which every list and text has
// its length first. Stored receipts depend on each byte: a later feature must
// leave the encoding of rules that do not use it as it is.
func (p *Plan) Fingerprint() string {
	hash := sha256.New()
	e := encoder{bufio.NewWriter(hash)}
	e.count(len(p.Vars))
	for _, v := range p.Vars {
		e.text(v.Name)
		e.count(int(v.Kind))
		e.float(v.Default.Num)
		e.text(v.Default.Text)
	}
	e.count(len(p.Tracks))
	for i := range p.Tracks {
		e.track(&p.Tracks[i])
	}
	e.count(len(p.Tables))
	for i := range p.Tables {
		t := &p.Tables[i]
		e.text(t.Name)
		e.gate(t.Gate)
		e.count(len(t.Groups))
		for j := range t.Groups {
			e.group(&t.Groups[j], p)
		}
	}
	_ = e.w.Flush() // a hash never fails
	return "v1-" + hex.EncodeToString(hash.Sum(nil))
}

type encoder struct{ w *bufio.Writer }

func (e encoder) bytes(b []byte)  { _, _ = e.w.Write(b) }
func (e encoder) uint(x uint64)   { e.bytes(binary.AppendUvarint(e.w.AvailableBuffer(), x)) }
func (e encoder) count(n int)     { e.uint(uint64(n)) }
func (e encoder) float(x float64) { e.uint(math.Float64bits(x)) }

func (e encoder) text(s string) {
	e.count(len(s))
	_, _ = e.w.WriteString(s)
}

func (e encoder) flag(b bool) bool {
	if b {
		e.uint(1)
	} else {
		e.uint(0)
	}
	return b
}

// Later features start with a number that the field in their place cannot hold.
const (
	markFormula = 1 << 63 // in place of a range's lower end
	markBox     = 1 << 8  // in place of a mode
)

func (e encoder) amount(a Amount) {
	if a.Formula != nil {
		e.uint(markFormula)
		e.value(a.Formula.Min)
		e.value(a.Formula.Max)
		return
	}
	e.uint(uint64(a.Const.Min))
	e.uint(uint64(a.Const.Max))
}

func (e encoder) value(v Value) {
	if e.flag(v.Expr != nil) {
		e.bytes(v.Expr.Encode(e.w.AvailableBuffer()))
	} else {
		e.float(v.Const)
	}
}

func (e encoder) gate(g Gate) {
	e.value(g.When)
	e.value(g.Chance)
}

func (e encoder) track(t *Track) {
	e.text(t.Name)
	e.uint(uint64(t.Hard))
	e.flag(t.PRD)
	e.count(len(t.Ramp))
	for _, r := range t.Ramp {
		e.uint(uint64(r.From))
		e.float(r.Add)
	}
	e.count(len(t.Resets))
	for _, slot := range t.Resets {
		e.count(slot)
	}
}

func (e encoder) group(g *Group, p *Plan) {
	e.gate(g.Gate)
	if g.Box != nil { // its copies are the entries' weights
		e.uint(markBox)
		e.text(g.Box.Name)
		e.flag(g.Box.Refill)
	}
	e.count(int(g.Mode))
	e.flag(g.Unique)
	e.amount(g.Rolls)
	e.count(len(g.Entries))
	for i := range g.Entries {
		entry := &g.Entries[i]
		if e.flag(entry.Item != None) {
			e.text(p.Items[entry.Item].ID)
			e.flag(p.Items[entry.Item].NoStack)
		} else if e.flag(entry.Table != None) {
			e.count(int(entry.Table))
		}
		e.amount(entry.Count)
		e.value(entry.When)
		e.flag(entry.Weighted)
		e.value(entry.Value)
		e.float(entry.Low)
		if e.flag(entry.Track != nil) {
			e.count(entry.Track.Slot)
		}
	}
}
