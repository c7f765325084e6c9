package encoding

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"slices"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var ciphers = []function.Function{
	{
		Name: "aes_encrypt",
		Doc: "A binary encrypted under a key. Then may come the mode (GCM, CBC or ECB), the padding, an initialization " +
			"vector (random unless given) and associated data.",
		Example:   function.Example{SQL: "length(aes_encrypt('a', '0123456789abcdef'))", Result: "29"},
		Overloads: cipherOverloads(6, encrypt), Fails: function.Always, Volatile: true,
	},
	{
		Name:      "aes_decrypt",
		Doc:       "What `aes_encrypt` encrypted under a key. Then may come the mode, the padding and associated data.",
		Example:   function.Example{SQL: "aes_decrypt(aes_encrypt('a', '0123456789abcdef'), '0123456789abcdef')", Result: "a"},
		Overloads: cipherOverloads(5, decrypt), Fails: function.UnlessTried,
	},
	{
		Name:    "try_aes_decrypt",
		Doc:     "`aes_decrypt`, with NULL for an error.",
		Example: function.Example{SQL: "try_aes_decrypt('a', '0123456789abcdef') IS NULL", Result: "true"},
		Resolve: function.TryingAll("aes_decrypt"),
	},
}

// cipherOverloads takes the data and the key, and as many of the optional arguments as are given.
func cipherOverloads(most int, apply func(c *cryption, data []byte, last []string) ([]byte, error)) []function.Overload {
	params := []*types.Type{types.Binary, types.Binary, types.String, types.String, types.Binary, types.Binary}

	bind := func(function.Signature) function.Kernel {
		var keys function.Memo[cipher.Block]

		return func(b *function.Batch) {
			function.Fill(b, func(row int) string {
				args := [...]string{2: "GCM", 3: "DEFAULT", 5: ""}
				for i, arg := range b.Args {
					args[i] = vector.At[string](arg, row)
				}

				var out []byte
				c, err := newCryption(&keys, args[1], args[2], args[3])
				if err == nil {
					out, err = apply(c, vector.AsBytes(args[0]), args[4:])
				}
				if err != nil {
					b.Raise(func() error { return err })
				}
				return vector.AsString(out)
			})
		}
	}

	var overloads []function.Overload
	for count := 2; count <= most; count++ {
		overloads = append(overloads, function.Takes(params[:count]...).Binds(types.Binary, bind))
	}
	return overloads
}

// cryption is a key in a mode. What it encrypts starts with the initialization vector.
type cryption struct {
	block      cipher.Block
	mode       string
	vectorSize int
}

func newCryption(keys *function.Memo[cipher.Block], key, mode, padding string) (*cryption, error) {
	block, err := keys.Get(key, func(key string) (cipher.Block, error) { return aes.NewCipher([]byte(key)) })
	if err != nil {
		return nil, errs.InvalidParameter.Sub("AES_KEY_LENGTH").New("An AES key has 16, 24 or 32 bytes, not %d.", len(key))
	}

	c := &cryption{block: block, mode: strings.ToUpper(mode)}
	switch c.mode + " " + strings.ToUpper(padding) {
	case "GCM DEFAULT", "GCM NONE":
		c.vectorSize = 12
	case "CBC DEFAULT", "CBC PKCS":
		c.vectorSize = aes.BlockSize
	case "ECB DEFAULT", "ECB PKCS":
	default:
		return nil, errs.UnsupportedFeature.Sub("AES_MODE").New("AES has no mode %s with the padding %s.", mode, padding)
	}
	return c, nil
}

func (c *cryption) checkAssociated(data string) error {
	if data != "" && c.mode != "GCM" {
		return errs.UnsupportedFeature.Sub("AES_MODE_AAD").New("The mode %s takes no associated data.", c.mode)
	}
	return nil
}

func encrypt(c *cryption, data []byte, last []string) ([]byte, error) {
	initial, associated := []byte(last[0]), last[1]
	switch {
	case len(initial) == 0:
		initial = make([]byte, c.vectorSize)
		rand.Read(initial)
	case c.vectorSize == 0:
		return nil, errs.UnsupportedFeature.Sub("AES_MODE_IV").New("The mode %s takes no initialization vector.", c.mode)
	case len(initial) != c.vectorSize:
		return nil, errs.InvalidParameter.Sub("AES_IV_LENGTH").New(
			"An initialization vector for %s has %d bytes, not %d.", c.mode, c.vectorSize, len(initial))
	}
	if err := c.checkAssociated(associated); err != nil {
		return nil, err
	}

	if c.mode == "GCM" {
		sealer, _ := cipher.NewGCM(c.block)
		return sealer.Seal(slices.Clone(initial), initial, data, vector.AsBytes(associated)), nil
	}

	missing := aes.BlockSize - len(data)%aes.BlockSize
	out := slices.Concat(initial, data, bytes.Repeat([]byte{byte(missing)}, missing))
	if blocks := out[len(initial):]; c.mode == "CBC" {
		cipher.NewCBCEncrypter(c.block, initial).CryptBlocks(blocks, blocks)
	} else {
		for block := range slices.Chunk(blocks, aes.BlockSize) {
			c.block.Encrypt(block, block)
		}
	}
	return out, nil
}

var errUndecryptable = errs.InvalidParameter.Sub("AES_CRYPTO_ERROR").New(
	"The data was not encrypted with this key in this mode, or has been changed since.")

func decrypt(c *cryption, data []byte, last []string) ([]byte, error) {
	if len(data) < c.vectorSize {
		return nil, errUndecryptable
	}
	if err := c.checkAssociated(last[0]); err != nil {
		return nil, err
	}
	initial, out := data[:c.vectorSize], slices.Clone(data[c.vectorSize:])

	switch {
	case c.mode == "GCM":
		opener, _ := cipher.NewGCM(c.block)
		if out, err := opener.Open(out[:0], initial, out, vector.AsBytes(last[0])); err == nil {
			return out, nil
		}
		return nil, errUndecryptable
	case len(out) == 0:
		return out, nil
	case len(out)%aes.BlockSize != 0:
		return nil, errUndecryptable
	case c.mode == "CBC":
		cipher.NewCBCDecrypter(c.block, initial).CryptBlocks(out, out)
	default:
		for block := range slices.Chunk(out, aes.BlockSize) {
			c.block.Decrypt(block, block)
		}
	}

	added := out[len(out)-1]
	out, isPadded := bytes.CutSuffix(out, bytes.Repeat([]byte{added}, int(added)))
	if !isPadded || added == 0 || added > aes.BlockSize {
		return nil, errUndecryptable
	}
	return out, nil
}
