package fuzz

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// tokenPattern matches a token and the space after it. The name of a function includes its bracket.
var tokenPattern = regexp.MustCompile(`(?s)(?:'(?:\\.|[^'])*'|\d[\w.]*|[a-z_]\w*\(|\w+|[<=>!|-]+|.)\s*`)

// edges are values at the ends of their types, and expressions that the analyzer treats apart.
var edges = strings.Split(`NULL; 0; -1; 1; 64; 127Y; -32768S; 2147483647; -2147483648; 9223372036854775807; -9223372036854775808;
0.5; 1e308; DOUBLE('NaN'); -0.0F; 99999999999999999999999999999999999999BD; 0.00000000000000000000000000000000000001BD; ''; 'é🌵';
'%'; CAST(X'F0FF' AS STRING); X''; true; DATE'0001-01-01'; date_from_unix_date(-2147483648); timestamp_micros(9223372036854775807);
TIMESTAMP_NTZ'2020-02-29 12:00'; INTERVAL '-178956970-8' YEAR TO MONTH; INTERVAL 1 DAY; INTERVAL 1 MONTH 1 DAY; array(); array(NULL);
array(1, 2); array(array('a')); map(); map(1, NULL); struct(); struct(1, 'a'); CAST(NULL AS STRING); CAST(NULL AS INT);
CAST(NULL AS ARRAY<INT>); id; int(id); string(id); nullif(id, 3); array(id); id / 7; *; count(*); max(1); rand(1); x -> x; (SELECT 1);
(SELECT max(id) FROM range(3)); EXISTS (SELECT 1); row_number() OVER (ORDER BY 1); explode(array(1)); grouping_id(); :p`, ";")

// kin are tokens that can stand for each other.
var kin = [][]string{
	strings.Fields("+ - * / % DIV || & ^ = <=> != < >= AND OR LIKE RLIKE"),
	strings.Fields("LEFT RIGHT FULL INNER CROSS SEMI ANTI NATURAL"),
	strings.Fields("UNION INTERSECT EXCEPT"),
	strings.Fields("WHERE HAVING QUALIFY LIMIT"),
	strings.Fields("ROWS RANGE"),
	strings.Fields("PRECEDING FOLLOWING"),
	strings.Fields("ROLLUP CUBE"),
	strings.Fields("BOOLEAN TINYINT INT BIGINT FLOAT DOUBLE DECIMAL(38,38) STRING BINARY DATE TIMESTAMP VOID ARRAY<INT>"),
}

// surroundings are what a query can be put into.
var surroundings = []string{
	"SELECT * FROM (#) UNION ALL (#)", "SELECT DISTINCT * FROM (#) ORDER BY 1 LIMIT 3", "SELECT count(*) FROM (#)",
	"SELECT (#) FROM range(2)", "SELECT * FROM range(3) WHERE id NOT IN (#) OR EXISTS (#)", "(#) EXCEPT ALL (#)",
	"SELECT * FROM range(3), LATERAL (#)", "WITH c AS (#) SELECT * FROM c NATURAL FULL JOIN c d",
	"SELECT first(s), count(DISTINCT s) FROM (SELECT struct(*) s FROM (#)) GROUP BY ROLLUP (s)",
	"SELECT lag(struct(*)) OVER (ORDER BY 1), to_json(struct(*)), hash(*) FROM (#)",
}

// vocabulary is what the samples have, to put into each other.
type vocabulary struct {
	functions, calls, tokens []string
}

func newVocabulary(scripts []string) *vocabulary {
	v := new(vocabulary)
	for _, script := range scripts {
		tokens := tokenPattern.FindAllString(script, -1)
		for at, token := range tokens {
			if isCall(token) {
				v.functions = append(v.functions, token)
				v.calls = append(v.calls, strings.Join(tokens[at:endOfTerm(tokens, at)], ""))
			}
		}
		v.tokens = append(v.tokens, tokens...)
	}

	slices.Sort(v.functions)
	v.functions = slices.Compact(v.functions)
	return v
}

func opens(token string) bool  { return strings.HasSuffix(strings.TrimSpace(token), "(") }
func isCall(token string) bool { return opens(token) && token[0] != '(' }

// isValue goes by the samples' habit of writing keywords in capitals.
func isValue(token string) bool {
	return strings.ContainsRune("'0123456789abcdefghijklmnopqrstuvwxyz", rune(token[0]))
}

// endOfTerm returns the place after a token, or after its closing bracket if it opens one.
func endOfTerm(tokens []string, at int) int {
	for depth := 0; at < len(tokens); at++ {
		if opens(tokens[at]) {
			depth++
		} else if tokens[at][0] == ')' {
			depth--
		}
		if depth <= 0 {
			return at + 1
		}
	}
	return at
}

// rewrite makes a change or two to the last statement of a script, most of which leave it SQL.
func (v *vocabulary) rewrite(r *rand.Rand, script string) string {
	last := strings.LastIndex(script, ";\n") + 1
	query := strings.TrimSuffix(script[last:], ";")

	for range pick(r, []int{0, 1, 1, 1, 1, 2}) {
		if tokens := tokenPattern.FindAllString(query, -1); len(tokens) > 0 {
			query = strings.Join(v.change(r, tokens), "")
		}
	}
	for r.IntN(3) == 0 && len(query) < 2000 {
		query = strings.ReplaceAll(pick(r, surroundings), "#", query)
	}
	return script[:last] + "\n" + query
}

func (v *vocabulary) change(r *rand.Rand, tokens []string) []string {
	at := r.IntN(len(tokens))
	for _, family := range kin {
		if slices.Contains(family, strings.TrimSpace(tokens[at])) {
			return slices.Replace(tokens, at, at+1, " "+pick(r, family)+" ")
		}
	}
	if r.IntN(12) == 0 {
		return slices.Replace(tokens, at, at+r.IntN(2), pick(r, []string{" ", " DISTINCT ", " NOT ", pick(r, v.tokens)}))
	}

	at, other := someValue(r, tokens), someValue(r, tokens)
	end := endOfTerm(tokens, at)
	term := strings.Join(tokens[at:end], "")

	switch choice := r.IntN(10); {
	case choice < 2 && isCall(tokens[at]):
		term, end = pick(r, v.functions), at+1
	case choice < 5:
		term = pick(r, edges)
	case choice < 7:
		term = strings.Join(tokens[other:endOfTerm(tokens, other)], "")
	case choice == 7:
		term = pick(r, v.calls)
	case choice == 8:
		term = pick(r, v.functions) + term + ")"
	default:
		term = pick(r, []string{term + ", " + pick(r, edges), "(SELECT " + term + ")", "if(rand(1) < 0.5, NULL, " + term + ")"})
	}
	return slices.Replace(tokens, at, end, term+" ")
}

// someValue returns the place of a literal, a name or a call, if it finds one soon.
func someValue(r *rand.Rand, tokens []string) (at int) {
	for range 20 {
		if at = r.IntN(len(tokens)); isValue(tokens[at]) {
			break
		}
	}
	return at
}
