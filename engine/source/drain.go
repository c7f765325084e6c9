package source

import "fuseline/engine/vector"

// Drain reads all of a scan that has the given number of columns, on this goroutine, and closes it.
func Drain(scan Scan, host Host, columns, tileRows int, visit func(*vector.Tile) error) error {
	defer scan.Close()

	for {
		morsel, err := scan.Next(host)
		if morsel == nil || err != nil {
			return err
		}
		if err := drainMorsel(morsel, host, columns, tileRows, visit); err != nil {
			return err
		}
	}
}

func drainMorsel(morsel Morsel, host Host, columns, tileRows int, visit func(*vector.Tile) error) error {
	reader, err := morsel.Open(host)
	if err != nil {
		return err
	}
	defer reader.Close()

	tile := &vector.Tile{Columns: make([]*vector.Vector, columns)}
	for {
		n, err := reader.Next(tileRows)
		if n == 0 || err != nil {
			return err
		}

		tile.Fill(n)
		for i := range tile.Columns {
			if tile.Columns[i], err = reader.Column(i, tile.Live); err != nil {
				return err
			}
		}
		if err := visit(tile); err != nil {
			return err
		}
	}
}
