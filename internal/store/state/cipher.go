package state

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/harness/harness/internal/lib/disk"
)

// keyFile, in the home folder, has two random keys of keySize bytes: one to encrypt with, and one to make names with.
const (
	keyFile   = "key"
	keySize   = 32
	tagLength = 8
)

// Overhead is how much longer content is once it is encrypted: a nonce and a tag.
const Overhead = 28

// ErrNoKey is the error where the key hasn't been made yet, or is gone.
var ErrNoKey = errors.New("the key to what harness has saved is gone")

// Cipher encrypts the copies of a person's files that the state holds, with AES-256-GCM. That keeps them from a search
// of the disk, and not from whoever can read the key.
type Cipher struct {
	aead    cipher.AEAD
	nameKey []byte
	// tag starts each name.
	tag string
}

// Cipher returns, from a home folder, the one for its key.
func (f Folder) Cipher() (*Cipher, error) {
	keys, err := f.Read(keyFile)
	switch {
	case err != nil:
		return nil, err
	case keys == nil:
		return nil, ErrNoKey
	case len(keys) != 2*keySize:
		return nil, fmt.Errorf("%s is damaged; put back a copy of it, or move it aside to start a new one", f.Path(keyFile))
	}

	block, err := aes.NewCipher(keys[:keySize])
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	c := &Cipher{aead: aead, nameKey: keys[keySize:]}
	c.tag = c.mac("")[:tagLength] + "-"
	return c, err
}

// CreateCipher is [Folder.Cipher] for a writer. It makes the key if there is none, and has that on the disk before
// anything is encrypted with it.
func (f Folder) CreateCipher() (*Cipher, error) {
	const timeout = 2 * time.Second
	if c, err := f.Cipher(); !errors.Is(err, ErrNoKey) {
		return c, err
	}

	unlock, err := f.Lock(keyFile, timeout)
	if err != nil {
		return nil, err
	}
	defer unlock()

	if !f.Has(keyFile) {
		keys := make([]byte, 2*keySize)
		_, _ = rand.Read(keys) // it never fails
		if err := disk.Write(f.Path(keyFile), keys, 0o600); err != nil {
			return nil, CannotStore(err)
		}
	}
	return f.Cipher()
}

// Encrypt returns content as it is stored under a name. It can't be passed off as that of another name.
func (c *Cipher) Encrypt(name string, content []byte) []byte {
	return c.aead.Seal(nil, nil, content, []byte(name))
}

// Decrypt undoes [Cipher.Encrypt], in the memory of stored. It fails if a single bit has changed.
func (c *Cipher) Decrypt(name string, stored []byte) ([]byte, error) {
	return c.aead.Open(stored[:0], nil, stored, []byte(name))
}

// Name returns a file name for a hash of content. Without the key, nobody can test a guess at the content against it.
func (c *Cipher) Name(hash string) string { return c.tag + c.mac(hash) }

// HasNamed reports whether a file's name is of this key, and not of an earlier or a later one.
func (c *Cipher) HasNamed(name string) bool { return strings.HasPrefix(name, c.tag) }

func (c *Cipher) mac(hash string) string {
	mac := hmac.New(sha256.New, c.nameKey)
	mac.Write([]byte(hash))
	return hex.EncodeToString(mac.Sum(nil))
}
