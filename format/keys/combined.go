package keys

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/circa/circa/internal/escape"
)

// The columns of a web server log.
const (
	logIP = iota
	logTime
	logMethod
	logPath
	logStatus
	logBytes
	logReferer
	logAgent
	logColumns
)

var logColumnNames = [logColumns]string{"ip", "time", "method", "path", "status", "bytes", "referer", "agent"}

func (r *Reader) combinedParser(name string) (func() lineParser, error) {
	l, err := r.layoutOf(name, logColumnNames[:], -1)
	return func() lineParser {
		var cells [logColumns][]byte
		return lineParser{batch: l.newBatch(), add: func(b *Batch, line []byte, sign int64) error {
			if err := splitLog(&cells, line); err != nil {
				return fmt.Errorf("%s is not in the combined log format: %w", escape.Quote(string(line)), err)
			}
			return l.addRow(b, cells[:], sign)
		}}
	}, err
}

// splitLog reads `ip ident user [time] "request" status bytes "referer" "agent"`. The last two may
// be missing, as in the common log format, and more may follow. Escapes stay as the server wrote them.
func splitLog(cells *[logColumns][]byte, line []byte) error {
	ip, rest, _ := bytes.Cut(line, []byte(" "))
	_, rest, _ = bytes.Cut(rest, []byte(" ["))
	time, rest, ok := bytes.Cut(rest, []byte("]"))
	if !ok {
		return errors.New("it has no [time]")
	}
	request, rest, ok := cutQuoted(rest)
	if !ok {
		return errors.New(`it has no "request"`)
	}
	status, rest := cutWord(rest)
	size, rest := cutWord(rest)
	if len(status) != 3 || len(size) == 0 {
		return errors.New("it has no status and size after the request")
	}
	var referer, agent []byte
	if bytes.HasPrefix(rest, []byte(` "`)) {
		referer, rest, ok = cutQuoted(rest)
		if ok && len(rest) > 0 {
			agent, _, ok = cutQuoted(rest)
		}
		if !ok {
			return errors.New("its referer or agent is not in quotes")
		}
	}
	if string(size) == "-" {
		size = zeroBytes
	}
	method, path := splitRequest(request)
	*cells = [...][]byte{ip, time, method, path, status, size, dashIsNull(referer), dashIsNull(agent)}
	return nil
}

// zeroBytes is what Apache's "-" for a size means.
var zeroBytes = []byte("0")

func dashIsNull(cell []byte) []byte {
	if string(cell) == "-" {
		return nil
	}
	return cell
}

// splitRequest gives nothing for a request that is not "METHOD path …", such as a stray TLS handshake.
func splitRequest(request []byte) (method, path []byte) {
	method, path, ok := bytes.Cut(request, []byte(" "))
	if !ok {
		return nil, nil
	}
	if last := bytes.LastIndexByte(path, ' '); last >= 0 && bytes.HasPrefix(path[last:], []byte(" HTTP/")) {
		path = path[:last]
	}
	return method, path
}

func cutWord(text []byte) (word, rest []byte) {
	text = text[skipBlanks(text, 0):]
	if end := bytes.IndexByte(text, ' '); end >= 0 {
		return text[:end], text[end:]
	}
	return text, nil
}

// cutQuoted takes a field in double quotes, in which a backslash protects the next byte.
func cutQuoted(text []byte) (inner, rest []byte, ok bool) {
	text, ok = bytes.CutPrefix(text[skipBlanks(text, 0):], []byte(`"`))
	for end := 0; ok; end++ {
		next := bytes.IndexByte(text[end:], '"')
		if next < 0 {
			break
		}
		end += next
		if backslashes := end - len(bytes.TrimRight(text[:end], `\`)); backslashes%2 == 0 {
			return text[:end], text[end+1:], true
		}
	}
	return nil, nil, false
}
