package fusion

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"fuseline/engine/datetime"
	"fuseline/engine/errs"
	"fuseline/engine/memory"
	"fuseline/engine/plan"
	"fuseline/engine/vector"
)

const maxThreads = 1024

// defaultThreads is read before any host raises GOMAXPROCS for its own threads. It respects a container's CPU limit.
var defaultThreads = runtime.GOMAXPROCS(0)

type settings struct {
	threads     int
	memoryLimit int64 // 0 for none
	tempDir     string
	ansi        bool
	zone        string
	unionFusion bool
	simd        bool
	tileRows    int
	tileBytes   int
	files       bool // whether a query may name paths
	idle        map[string]string
}

func defaultSettings() settings {
	return settings{
		threads: defaultThreads, ansi: true, zone: "UTC", unionFusion: true, simd: true,
		tileRows: vector.TileRows, tileBytes: vector.TileBytes, memoryLimit: memory.DefaultLimit(), files: true,
	}
}

func (s *settings) env() plan.Env {
	if s.ansi {
		return plan.Env{Mode: plan.ANSI, Zone: s.zone}
	}
	return plan.Env{Mode: plan.Legacy, Zone: s.zone}
}

// option is one setting, as text.
type option struct {
	name, sparkName string
	get             func(*settings) string
	set             func(*settings, string) error
}

// internalPrefix starts the names of the options that exist for the project's own tests, and may change.
const internalPrefix = "internal."

var options = []option{
	optionOf("threads", "", func(s *settings) *int { return &s.threads }, parseCount(maxThreads)),
	optionOf("memory_limit", "", func(s *settings) *int64 { return &s.memoryLimit }, parseSize),
	optionOf("temp_dir", "", func(s *settings) *string { return &s.tempDir }, parsePath),
	optionOf("ansi", "spark.sql.ansi.enabled", func(s *settings) *bool { return &s.ansi }, parseBool),
	optionOf("timezone", plan.TimeZoneKey, func(s *settings) *string { return &s.zone }, parseZone),
	optionOf("union_fusion", "", func(s *settings) *bool { return &s.unionFusion }, parseBool),
	optionOf("simd", "", func(s *settings) *bool { return &s.simd }, parseBool),
	optionOf(internalPrefix+"files", "", func(s *settings) *bool { return &s.files }, parseBool),
	optionOf(internalPrefix+"tile_rows", "", func(s *settings) *int { return &s.tileRows }, parseCount(1<<16)),
	optionOf(internalPrefix+"tile_bytes", "", func(s *settings) *int { return &s.tileBytes }, parseCount(vector.TileBytes)),
}

func optionOf[T any](name, sparkName string, field func(*settings) *T, parse func(string) (T, error)) option {
	return option{
		name: name, sparkName: sparkName,
		get: func(s *settings) string { return fmt.Sprint(*field(s)) },
		set: func(s *settings, text string) (err error) {
			*field(s), err = parse(text)
			return err
		},
	}
}

func publicOptions() []option {
	return slices.DeleteFunc(slices.Clone(options), func(o option) bool { return strings.HasPrefix(o.name, internalPrefix) })
}

func findOption(name string) (option, error) {
	for _, o := range options {
		if name == o.name || name != "" && name == o.sparkName {
			return o, nil
		}
	}
	if o, ok := idleOption(name); ok {
		return o, nil
	}
	if strings.HasPrefix(name, "spark.") {
		return option{}, errs.InvalidOption.New("Spark's setting %s is not supported: it may change answers.", name)
	}

	var names []string
	for _, o := range publicOptions() {
		names = append(names, o.name)
	}
	return option{}, errs.InvalidOption.New("There is no setting %q. The settings are %s.", name, strings.Join(names, ", "))
}

func (s *settings) set(name, value string) error {
	o, err := findOption(name)
	if err != nil {
		return err
	}
	if err := o.set(s, value); err != nil {
		return errs.InvalidOption.New("The setting %s cannot be %q: %w.", name, value, err)
	}
	return nil
}

func parseBool(text string) (bool, error) {
	if value := strings.EqualFold(text, "true"); value || strings.EqualFold(text, "false") {
		return value, nil
	}
	return false, errors.New("it must be true or false")
}

func parseCount(most int) func(string) (int, error) {
	return func(text string) (int, error) {
		if n, err := strconv.Atoi(text); err == nil && 1 <= n && n <= most {
			return n, nil
		}
		return 0, fmt.Errorf("it must be a whole number from 1 to %d", most)
	}
}

func parsePath(text string) (string, error) { return text, nil }

func parseZone(text string) (string, error) {
	if _, err := datetime.LoadZone(text); err != nil {
		return "", errors.New("it must be a time zone, such as Europe/Paris or +01:00")
	}
	return text, nil
}

var sizePattern = regexp.MustCompile(`(?i)^\s*(\d+(?:\.\d+)?)\s*(?:([kmgt])i?)?b?\s*$`)

// parseSize reads a number of bytes. Its units are powers of 1,024, as Spark's are.
func parseSize(text string) (int64, error) {
	if parts := sizePattern.FindStringSubmatch(text); parts != nil {
		size, _ := strconv.ParseFloat(parts[1], 64)
		if parts[2] != "" {
			size = math.Ldexp(size, 10*(1+strings.Index("kmgt", strings.ToLower(parts[2]))))
		}
		if size < math.MaxInt64 {
			return int64(size), nil
		}
	}
	return 0, errors.New("it must be a size, such as 500MB or 2GB")
}
