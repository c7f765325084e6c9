package encoding

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"hash"
	"hash/crc32"

	"fuseline/engine/function"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var digests = []function.Function{
	{
		Name:      "md5",
		Doc:       "The MD5 digest of a binary, in hexadecimal.",
		Example:   function.Example{SQL: "md5('a')", Result: "0cc175b9c0f1b6a831c399e269772661"},
		Overloads: []function.Overload{function.Takes(types.Binary).Binds(types.String, digesting(md5.New))},
	},
	{
		Name: "sha1", Aliases: []string{"sha"},
		Doc:       "The SHA-1 digest of a binary, in hexadecimal.",
		Example:   function.Example{SQL: "sha1('a')", Result: "86f7e437faa5a7fce15d1ddcb9eaeaea377667b8"},
		Overloads: []function.Overload{function.Takes(types.Binary).Binds(types.String, digesting(sha1.New))},
	},
	{
		Name:      "sha2",
		Doc:       "The SHA-2 digest of a binary, in hexadecimal, of 224, 256 (or 0), 384 or 512 bits. Any other size gives NULL.",
		Example:   function.Example{SQL: "sha2('a', 224)", Result: "abd37534c7d9a2efb9465de931cd7055ffdb8879563ae98078d6d6d5"},
		Overloads: []function.Overload{function.Takes(types.Binary, types.Int).Binds(types.String, bindSHA2)},
	},
	{
		Name:      "crc32",
		Doc:       "The CRC-32 checksum of a binary.",
		Example:   function.Example{SQL: "crc32('a')", Result: "3904355907"},
		Overloads: []function.Overload{function.Takes(types.Binary).Gives(types.BigInt, function.Pure1(checksum))},
	},
}

func checksum(data string) int64 { return int64(crc32.ChecksumIEEE(vector.AsBytes(data))) }

type digester struct {
	hash hash.Hash
	sum  []byte
}

func (d *digester) digest(b *function.Batch, data string) string {
	d.hash.Reset()
	d.hash.Write(vector.AsBytes(data))
	d.sum = d.hash.Sum(d.sum[:0])
	return b.Out.Keep(hex.AppendEncode(b.Out.Scratch(2*len(d.sum)), d.sum))
}

func digesting(newHash func() hash.Hash) function.Binder {
	return func(function.Signature) function.Kernel { return function.Unary((&digester{hash: newHash()}).digest) }
}

func bindSHA2(function.Signature) function.Kernel {
	bySize := map[int32]*digester{
		224: {hash: sha256.New224()}, 256: {hash: sha256.New()}, 0: {hash: sha256.New()},
		384: {hash: sha512.New384()}, 512: {hash: sha512.New()},
	}

	return function.Binary(func(b *function.Batch, data string, size int32) string {
		if d := bySize[size]; d != nil {
			return d.digest(b, data)
		}
		b.Null()
		return ""
	})
}
