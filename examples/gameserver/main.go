// Gameserver rolls loot over HTTP, and reloads its rules while it serves.
// From the root of the repository:
//
//	go run ./examples/gameserver
//	curl -X POST 'localhost:8080/players/ann/roll/frost_giant?level=60&heroic=true'
//	curl -X POST localhost:8080/players/ann/roll/ten_pull
//	curl -X POST localhost:8080/players/ann/roll/festival
//	curl localhost:8080/players/ann                  # her saved state
//	curl localhost:8080/players/ann/boxes/festival   # what is left; DELETE resets it
//	curl -X POST localhost:8080/reload               # after editing examples/loot
//
// A reload that takes something from players is refused, with a list of the losses
// and the fingerprint of the new rules. To retire a banner, delete its file, read
// that list, and then name those very rules:
//
//	curl -X POST 'localhost:8080/reload?accept=FINGERPRINT'
//
// It has no login, takes variables from the URL and keeps players in memory. A
// real game knows who is calling, sets the variables itself and has a database.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"log"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/lootfile"
)

func main() {
	addr := flag.String("addr", "127.0.0.1:8080", "the `address` to listen on")
	rules := flag.String("rules", "examples/loot", "the `folder` or file of loot rules")
	flag.Parse()

	s, err := newServer(*rules)
	if err != nil {
		log.Fatal(err)
	}
	listener, err := net.Listen("tcp", *addr)
	if err != nil {
		log.Fatal(err)
	}
	log.Printf("serving %q on http://%s", s.rules.Current().Tables(), listener.Addr())
	log.Fatal((&http.Server{Handler: s.routes(), ReadHeaderTimeout: 10 * time.Second}).Serve(listener))
}

type server struct {
	rules   *loot.Live
	mu      sync.Mutex
	players map[string]*player
}

type player struct {
	mu    sync.Mutex
	saved []byte // pity and boxes, as a database would hold them
}

// update stands in for a transaction: it loads the player's state, changes it and
// saves it. The lock keeps two requests from drawing the same ticket.
func (p *player) update(change func(*loot.State) error) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	var state loot.State
	if err := state.UnmarshalText(p.saved); err != nil {
		return err
	}
	if err := change(&state); err != nil {
		return err
	}
	saved, err := state.MarshalText()
	if err == nil {
		p.saved = saved
	}
	return err
}

func newServer(path string) (*server, error) {
	rules, err := loot.NewLive(func() (*loot.Set, error) {
		return lootfile.Load(path)
	})
	if err != nil {
		return nil, err
	}
	logWarnings(rules.Current())
	return &server{rules: rules, players: map[string]*player{}}, nil
}

func logWarnings(set *loot.Set) {
	for _, warning := range set.Warnings() {
		log.Print("warning: ", warning)
	}
}

func (s *server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /players/{player}/roll/{table}", s.roll)
	mux.HandleFunc("GET /players/{player}", s.state)
	mux.HandleFunc("GET /players/{player}/boxes/{box}", s.box)
	mux.HandleFunc("DELETE /players/{player}/boxes/{box}", s.box)
	mux.HandleFunc("POST /reload", s.reload)
	return mux
}

func (s *server) player(name string) *player {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.players[name]
	if p == nil {
		p = new(player)
		s.players[name] = p
	}
	return p
}

// roll answers with the roll's receipt, which holds the drops.
func (s *server) roll(w http.ResponseWriter, r *http.Request) {
	set := s.rules.Current() // once, so that the whole request sees the same rules
	table, err := set.Roller(r.PathValue("table"))
	if err != nil {
		http.Error(w, err.Error(), http.StatusNotFound)
		return
	}
	vars, query := set.NewVars(), r.URL.Query()
	for name := range query {
		if err := vars.Parse(name, query.Get(name)); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
	}

	name := r.PathValue("player")
	var stored json.RawMessage
	err = s.player(name).update(func(state *loot.State) error {
		// With a nil source, players cannot predict the roll.
		receipt, err := table.Record(nil, vars, state)
		if err != nil {
			return err
		}
		receipt.Player = name
		stored, err = json.Marshal(receipt)
		return err // a real game also stores the receipt and grants the drops here
	})
	reply(w, stored, err) // only once the state is saved
}

func (s *server) state(w http.ResponseWriter, r *http.Request) {
	var current *loot.State
	err := s.player(r.PathValue("player")).update(func(state *loot.State) error {
		current = state
		return nil
	})
	reply(w, current, err)
}

// box answers with the tickets that the player has left.
func (s *server) box(w http.ResponseWriter, r *http.Request) {
	var prizes []loot.Prize
	err := s.player(r.PathValue("player")).update(func(state *loot.State) (err error) {
		if r.Method == http.MethodDelete {
			state.ResetBox(r.PathValue("box"))
		}
		prizes, err = s.rules.Current().Box(r.PathValue("box"), state)
		return err
	})
	reply(w, prizes, err)
}

// reload refuses rules that lose anything, unless the request has their fingerprint.
func (s *server) reload(w http.ResponseWriter, r *http.Request) {
	err := s.rules.ReloadAccepting(r.FormValue("accept"))
	var faults *loot.ErrorList
	switch {
	case errors.As(err, &faults):
		http.Error(w, "the old rules stay:\n"+faults.Error(), http.StatusUnprocessableEntity)
	case err != nil:
		http.Error(w, "the old rules stay: "+err.Error(), http.StatusInternalServerError)
	default:
		set := s.rules.Current()
		logWarnings(set)
		reply(w, map[string]string{"fingerprint": set.Fingerprint()}, nil)
	}
}

func reply[T any](w http.ResponseWriter, body T, err error) {
	switch {
	case errors.Is(err, loot.ErrUnknownBox):
		http.Error(w, err.Error(), http.StatusNotFound)
	case err != nil:
		http.Error(w, err.Error(), http.StatusUnprocessableEntity)
	default:
		w.Header().Set("Content-Type", "application/json")
		if err := json.NewEncoder(w).Encode(body); err != nil {
			log.Print(err)
		}
	}
}
