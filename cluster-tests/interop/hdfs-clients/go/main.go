// Writes, appends, reads, lists, renames and deletes through colinmarc/hdfs, and prints what it saw.
package main

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"os"

	"github.com/colinmarc/hdfs/v2"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func fill(writer *hdfs.FileWriter, data []byte) {
	must(writer.Write(data))
	check(writer.Close())
}

func main() {
	address, user, source := os.Args[1], os.Args[2], os.Args[3]
	client := must(hdfs.NewClient(hdfs.ClientOptions{Addresses: []string{address}, User: user}))
	data := must(os.ReadFile(source))

	check(client.MkdirAll("/go", 0o755))
	fill(must(client.Create("/go/draft")), data[:len(data)-1000])
	fill(must(client.Append("/go/draft")), data[len(data)-1000:])
	fill(must(client.Create("/go/doomed")), []byte("x"))
	check(client.Rename("/go/draft", "/go/大象 1"))
	check(client.Remove("/go/doomed"))

	sizes := map[string]int64{}
	for _, info := range must(client.ReadDir("/go")) {
		sizes[info.Name()] = info.Size()
	}
	reader := must(client.Open("/go/大象 1"))
	must(reader.Seek(777, io.SeekStart))
	digest := sha256.Sum256(must(io.ReadAll(reader)))
	check(json.NewEncoder(os.Stdout).Encode(map[string]any{
		"sizes":             sizes,
		"sha256FromByte777": hex.EncodeToString(digest[:]),
	}))
}
