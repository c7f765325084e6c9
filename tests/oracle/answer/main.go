// Command answer is the engine's side of a comparison with Spark. It reads a question in JSON from each line of its
// input, and writes a reply as spark.py gives one. With -functions it lists the engine's functions instead.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/fusion"
	"fuseline/tests/sql"
)

// patience is how long a query may run. Some of Spark's tests never end but for a limit that Spark has.
const patience = 2 * time.Minute

type question struct {
	SQL   string
	Reset bool // forget the views and settings of earlier statements first
	Hive  bool // write values as Spark's shell does, rather than as its cast to string
}

type reply struct {
	Names []string    `json:"names"`
	Types []string    `json:"types"`
	Rows  [][]*string `json:"rows"`
}

func main() {
	list := flag.Bool("functions", false, "list the functions")
	flag.Parse()

	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	if *list {
		check(out.Encode(functions()))
		return
	}

	var connection *fusion.Connection
	for in.More() {
		var q question
		err := in.Decode(&q)
		check(err)
		if q.Reset || connection == nil {
			connection, err = fusion.Connect(nil)
			check(err)
		}

		if r, err := ask(connection, q); err != nil {
			check(out.Encode(map[string]string{"error": errs.From(err).Condition.Name, "message": err.Error()}))
		} else {
			check(out.Encode(r))
		}
	}
}

func ask(connection *fusion.Connection, q question) (r reply, err error) {
	defer errs.Recover(&err)
	defer time.AfterFunc(patience, func() { log.Fatal("no answer in time: ", q.SQL) }).Stop()

	query, err := connection.PrepareSQL(q.SQL, nil)
	if err != nil {
		return r, err
	}
	run, err := query.Start(fusion.Bindings{})
	if err != nil {
		return r, err
	}
	defer run.Close()

	r = reply{Names: []string{}, Types: []string{}, Rows: [][]*string{}}
	for _, field := range query.Schema() {
		unquoted := strings.ReplaceAll(field.Type.String(), "`", "") // as Spark writes the names of fields
		r.Names, r.Types = append(r.Names, field.Name), append(r.Types, unquoted)
	}

	write := castText
	if q.Hive {
		write = hiveText
	}
	for {
		batch, err := run.Next()
		if batch == nil {
			return r, err
		}
		if err := r.add(batch, query, write); err != nil {
			return r, err
		}
	}
}

// add appends the rows of a batch, and releases it.
func (r *reply) add(batch arrow.RecordBatch, query *fusion.Query, write func(any, *types.Type, plan.Env) string) error {
	defer batch.Release()

	rows := make([][]*string, batch.NumRows())
	for row := range rows {
		rows[row] = make([]*string, batch.NumCols())
	}

	for i, field := range query.Schema() {
		column, err := sql.ReadColumn(batch.Column(i), field.Type)
		if err != nil {
			return fmt.Errorf("reading column %s: %w", field.Name, err)
		}
		for row := range rows {
			if value := column.Get(row); value != nil {
				rows[row][i] = new(write(value, field.Type, query.Env()))
			}
		}
	}
	r.Rows = append(r.Rows, rows...)
	return nil
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
