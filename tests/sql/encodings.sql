-- Digests, bases, character sets and ciphers.

SELECT s, md5(s), sha(s), sha2(s, n), crc32(s), hex(s), unhex(s), base64(repeat(s, 30))
FROM VALUES ('', 0), ('c0De', 224), ('abc', 256), ('né', 384), ('f', 512), ('g', 1), (NULL, 256) AS t(s, n);
----
string | string | string | string | bigint | string | binary | string
"" | d41d8cd98f00b204e9800998ecf8427e | da39a3ee5e6b4b0d3255bfef95601890afd80709 | e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855 | 0 | "" | "" | ""
c0De | 43317fa67d81a717ef892d28de2f6db9 | 46c25954e72bfc48bf88a39b471d8f7de391c505 | f5b901d8c40a7204a8152d0f5a9b6c2a554a14015a8aa11463c85201 | 2238807479 | 63304465 | C0DE | "YzBEZWMwRGVjMERlYzBEZWMwRGVjMERlYzBEZWMwRGVjMERlYzBEZWMwRGVjMERlYzBEZWMwRGVj\r\nMERlYzBEZWMwRGVjMERlYzBEZWMwRGVjMERlYzBEZWMwRGVjMERlYzBEZWMwRGVjMERlYzBEZWMw\r\nRGVjMERl"
abc | 900150983cd24fb0d6963f7d28e17f72 | a9993e364706816aba3e25717850c26c9cd0d89d | ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad | 891568578 | 616263 | 0ABC | "YWJjYWJjYWJjYWJjYWJjYWJjYWJjYWJjYWJjYWJjYWJjYWJjYWJjYWJjYWJjYWJjYWJjYWJjYWJj\r\nYWJjYWJjYWJjYWJjYWJjYWJjYWJjYWJjYWJjYWJjYWJj"
né | 4b412f217a89113f3e321f48d3273a0a | cb0bb1e0bb41a62d00d47a3f8f466bf1baa9aeb9 | d620bead8d57df54538a21fe6e53dbd49fea69feec58619834e54cc603eb5c9a93700f06d07f0bb13434044bfdb23612 | 4074086649 | 6EC3A9 | NULL | "bsOpbsOpbsOpbsOpbsOpbsOpbsOpbsOpbsOpbsOpbsOpbsOpbsOpbsOpbsOpbsOpbsOpbsOpbsOp\r\nbsOpbsOpbsOpbsOpbsOpbsOpbsOpbsOpbsOpbsOpbsOp"
f | 8fa14cdd754f91cc6554c9e71929cce7 | 4a0a19218e082a343a1b17e5333409af9d98f0f5 | 711c22448e721e5491d8245b49425aa861f1fc4a15287f0735e203799b65cffec50b5abd0fddd91cd643aeb3b530d48f05e258e7e230a94ed5025c1387bb4e1b | 1993550816 | 66 | 0F | ZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZm
g | b2f5ff47436671b6e533d8dc3614845d | 54fd1711209fb1c0781092374132c66e79e2241b | NULL | 30677878 | 67 | NULL | Z2dnZ2dnZ2dnZ2dnZ2dnZ2dnZ2dnZ2dnZ2dnZ2dn
NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL

SELECT hex(1.5), hex(-1Y), hex(true), hex(x'00ff'), hex(0), hex(DATE '2020-01-01');
----
string | string | string | string | string | string
1 | FFFFFFFFFFFFFFFF | 74727565 | 00FF | 0 | 323032302D30312D3031

SELECT s, unbase64(s) FROM VALUES (''), ('YQ'), ('Y Q!=='), ('YWI'), ('YWJ='), ('YQ==!'), ('YQ==='), ('YW\r\nJj'), ('!') AS t(s);
----
string | binary
"" | ""
YQ | 61
Y Q!== | 61
YWI | 6162
YWJ= | 6162
YQ==! | 61
YQ=== | 61
"YW\r\nJj" | 616263
! | ""

SELECT unbase64(s) FROM VALUES ('YQ=') AS t(s);
---- ours error CONVERSION_INVALID_INPUT

SELECT c, encode('aé🌵', c), encode('', c), decode(encode('aé🌵', c), c), encode(string(x'ff'), c)
FROM VALUES ('utf-8'), ('UTF-16'), ('utf-16be'), ('UTF-16LE'), ('utf-32') AS t(c);
----
string | binary | binary | string | binary
utf-8 | 61C3A9F09F8CB5 | "" | aé🌵 | EFBFBD
UTF-16 | FEFF006100E9D83CDF35 | "" | aé🌵 | FEFFFFFD
utf-16be | 006100E9D83CDF35 | "" | aé🌵 | FFFD
UTF-16LE | 6100E9003CD835DF | "" | aé🌵 | FDFF
utf-32 | 00000061000000E90001F335 | "" | aé🌵 | 0000FFFD

SELECT encode('é', 'iso-8859-1'), decode(x'e9', 'ISO-8859-1'), decode('a', 'us-ascii'), decode(x'fffe6100', 'utf-16'), decode(x'0061', 'utf-16'), decode(x'fffe000061000000', 'utf-32');
----
binary | string | string | string | string | string
E9 | é | a | a | a | a

SELECT encode('é', 'us-ascii');
---- error MALFORMED_CHARACTER_CODING

SELECT decode(x'd800', 'utf-16');
---- error MALFORMED_CHARACTER_CODING

SELECT decode(x'ff', 'utf-8');
---- error MALFORMED_CHARACTER_CODING

SELECT encode('a', 'utf8');
---- error INVALID_PARAMETER_VALUE

SELECT n, decode(n, 1, 'one', NULL, 'none', 'other'), decode(n, 2, 'two'), decode(n, 1, 10, 2, 20) FROM VALUES (1), (2), (NULL) AS t(n);
----
int | string | string | bigint
1 | one | NULL | 10
2 | other | two | 20
NULL | none | NULL | NULL

SELECT m, aes_encrypt(s, k, m, 'default', v), aes_decrypt(aes_encrypt(s, k, m), k, m), try_aes_decrypt(aes_encrypt(s, k, m, 'default', v), reverse(k), m)
FROM VALUES ('gcm', binary('0123456789ab')), ('CBC', binary('0123456789abcdef')), ('ECB', x'') AS a(m, v),
  VALUES ('', '0000111122223333'), ('sixteen bytes ok', '000011112222333344445555') AS b(s, k);
----
string | binary | binary | binary
gcm | 3031323334353637383961620B578A8691E1FF8C1653C0BF2DC53760 | "" | NULL
gcm | 30313233343536373839616219C1A8AB70B41A0F2C6A236612AD9061869D16769E3FB0E019AC1E85437BD955 | 7369787465656E206279746573206F6B | NULL
CBC | 30313233343536373839616263646566390996295F2C5EBD883D0DC1B6A0A3F2 | "" | NULL
CBC | 30313233343536373839616263646566C685AAA47FBDF9C5D41715C1FC827DC72744027F2B5B7649E5F0FEFD1C39EAD5 | 7369787465656E206279746573206F6B | BB3CFF8B75B93BE891C21A55CD6E7A8F46F5E9CB71279E348C1E69A7AE384D
ECB | A2B86E759170DE0DDA876438211908C0 | "" | NULL
ECB | C8869B0F29A2D35F87F9EE393650B76F88F0C60AD7A554ED6D1F29ADA200D020 | 7369787465656E206279746573206F6B | NULL

SELECT aes_decrypt(aes_encrypt('a', '0000111122223333', 'GCM', 'NONE', '', 'x'), '0000111122223333', 'GCM', 'NONE', 'y');
---- error INVALID_PARAMETER_VALUE

SELECT aes_encrypt('a', '1');
---- error INVALID_PARAMETER_VALUE

SELECT aes_encrypt('a', '0000111122223333', 'ECB', 'NONE');
---- error UNSUPPORTED_FEATURE
