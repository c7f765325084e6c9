// Command try runs statements and prints their answers, without the C library in between.
//
//	go run ./tests/sql/try [-tables FOLDER] [-profile] [-repeat N] [-cpuprofile FILE] SQL-or-file.sql ...
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime/pprof"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"fuseline/engine/arrowio"
	"fuseline/engine/files"
	"fuseline/engine/parquet"
	"fuseline/engine/plan"
	"fuseline/fusion"
	"fuseline/tests/sql"
)

var (
	tables     = flag.String("tables", "", "a folder of Parquet files or folders, each of which becomes a table")
	inMemory   = flag.String("in-memory", "", "a table to hold as Arrow batches instead")
	profile    = flag.Bool("profile", false, "print the stages, with rows and times")
	repeat     = flag.Int("repeat", 1, "how many times to run each statement; the best time is printed")
	shown      = flag.Int("rows", 40, "how many rows to print")
	cpuProfile = flag.String("cpuprofile", "", "where to write a profile for pprof")
)

func main() {
	flag.Parse()
	connection := must(fusion.Connect(nil))

	if *tables != "" {
		for _, path := range must(filepath.Glob(filepath.Join(*tables, "*"))) {
			listing := must(files.List(files.Description{Paths: []string{path}, Options: files.NewOptions(nil)}))
			connection.RegisterTable(strings.TrimSuffix(filepath.Base(path), ".parquet"), must(parquet.Open(listing)))
		}
	}
	if *inMemory != "" {
		hold(connection, *inMemory)
	}
	if *cpuProfile != "" {
		if err := pprof.StartCPUProfile(must(os.Create(*cpuProfile))); err != nil {
			log.Fatal(err)
		}
		defer pprof.StopCPUProfile()
	}

	for _, argument := range flag.Args() {
		statement := argument
		if strings.HasSuffix(argument, ".sql") {
			statement = string(must(os.ReadFile(argument)))
		}
		if err := show(connection, argument, statement); err != nil {
			fmt.Printf("-- %.80s: %v\n", argument, err)
		}
	}
}

func hold(connection *fusion.Connection, table string) {
	query := must(connection.Prepare(&plan.Table{Name: []string{table}}, nil))
	run := must(query.Start(fusion.Bindings{}))

	var batches []arrow.RecordBatch
	for batch := must(run.Next()); batch != nil; batch = must(run.Next()) {
		batches = append(batches, batch)
	}
	connection.RegisterTable(table, arrowio.NewBatchTable(arrowio.Schema(query.Schema()), batches))
}

func show(connection *fusion.Connection, name, statement string) error {
	var answer sql.Answer
	var run *fusion.Run
	best := time.Duration(1<<63 - 1)

	for range *repeat {
		start := time.Now()
		query, err := connection.PrepareSQL(statement, nil)
		if err != nil {
			return err
		}
		if run, err = query.Start(fusion.Bindings{Timed: *profile}); err != nil {
			return err
		}
		if answer, err = sql.Collect(query, run); err != nil {
			return err
		}
		best = min(best, time.Since(start))
	}

	fmt.Printf("-- %.80s: %d rows, %.1f ms\n", name, len(answer.Rows), best.Seconds()*1000)
	if *shown > 0 {
		fmt.Println(answer.Heading(true))
		fmt.Println(strings.Join(answer.Lines()[:min(*shown, len(answer.Rows))], "\n"))
	}
	if *profile {
		fmt.Print(run.Explain())
	}
	return nil
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
