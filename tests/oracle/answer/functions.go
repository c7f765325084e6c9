package main

import (
	"fuseline/engine/aggregate"
	"fuseline/engine/analyzer"
	"fuseline/engine/library"
	"fuseline/engine/window"
)

// declaration is what the fuzzer needs to know of a function.
type declaration struct {
	Name    string   `json:"name"`
	Aliases []string `json:"aliases,omitempty"`
	Kind    string   `json:"kind"`
	Example string   `json:"example"`
}

func functions() (all []declaration) {
	for _, family := range library.Families {
		for _, f := range family.Functions {
			if !f.Internal {
				all = append(all, declaration{f.Name, f.Aliases, "scalar", f.Example.SQL})
			}
		}
	}
	for _, f := range aggregate.Functions {
		if !f.Internal {
			all = append(all, declaration{Name: f.Name, Aliases: f.Aliases, Kind: "aggregate", Example: f.Example.SQL})
		}
	}
	for _, f := range window.Functions {
		all = append(all, declaration{Name: f.Name, Kind: "window"})
	}
	for _, name := range analyzer.GeneratorNames() {
		all = append(all, declaration{Name: name, Kind: "generator"})
	}
	return all
}
