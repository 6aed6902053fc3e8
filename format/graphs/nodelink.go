package graphs

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/circa/circa/format/table"
	"github.com/circa/circa/internal/escape"
)

// readNodeLink reads the document that D3, NetworkX and Cytoscape write: an array of nodes, and one of links between them.
func (r *reader) readNodeLink(text []byte, nodes gjson.Result) (listing, error) {
	if !gjson.ValidBytes(text) {
		return listing{}, r.src.Errorf(0, "is not valid JSON: %w", json.Unmarshal(text, new(json.RawMessage)))
	}
	links := firstMember(gjson.ParseBytes(text), "links", "edges", "elements.edges.#.data")
	if !nodes.IsArray() || !links.IsArray() {
		return listing{}, r.src.Errorf(0, "is not a node-link document, which has an array of nodes and one of links or edges, as NetworkX's node_link_data writes")
	}
	if r.Bipartite {
		return listing{}, r.src.Errorf(0, "Options.Bipartite is for edge lists and matrices; in a node-link document every vertex has its own name")
	}
	return r.listDocument(func(d *document) error {
		var ends [][2]gjson.Result
		for i, link := range links.Array() {
			members := link.Map()
			from, to := endOf(members, r.Source, "source", "from"), endOf(members, r.Target, "target", "to")
			if from.Type == gjson.Null || to.Type == gjson.Null {
				return r.src.Errorf(0, "link %d lacks a source or a target; Options.Source and Options.Target name their members", i+1)
			}
			eachCell("", link, func(name, cell string) { d.edgeAttributes.set(name, i, []byte(cell)) })
			ends, d.edgeLines = append(ends, [2]gjson.Result{from, to}), append(d.edgeLines, 0)
		}
		numbered := !slices.ContainsFunc(ends, func(pair [2]gjson.Result) bool { return pair[0].Type != gjson.Number || pair[1].Type != gjson.Number })
		byPosition, err := d.addJSONNodes(nodes.Array(), numbered)
		if err != nil {
			return err
		}
		d.directed = gjson.GetBytes(text, "directed").Bool()
		repeats := gjson.GetBytes(text, "multigraph").Bool()
		for _, pair := range ends {
			var codes [2]int32
			for i, end := range pair {
				if !byPosition {
					codes[i] = d.dictionary.code([]byte(cellOf(end)))
				} else if place := int(end.Int()); place >= 0 && place < len(d.nodes) && float64(place) == end.Num {
					codes[i] = d.nodes[place]
				} else {
					return r.src.Errorf(0, "a link ends at %s, which is no node's id, nor a position from 0 to %d", escape.Quote(end.Raw), len(d.nodes)-1)
				}
			}
			// Where the document says that links have no direction and may repeat, b–a is a second link and not a–b seen from b.
			if repeats && !d.directed {
				slices.Sort(codes[:])
			}
			d.edges.Add(int(codes[0]), int(codes[1]))
		}
		return nil
	})
}

// endOf returns the member that was asked for, or else a usual one. D3's simulation leaves the whole node there.
func endOf(link map[string]gjson.Result, asked, usual, other string) gjson.Result {
	end, found := link[cmp.Or(asked, usual)]
	if !found && asked == "" {
		end = link[other]
	}
	if end.IsObject() {
		return firstMember(end, "id", "index")
	}
	return end
}

func firstMember(object gjson.Result, names ...string) (value gjson.Result) {
	for _, name := range names {
		if value = object.Get(name); value.Exists() {
			break
		}
	}
	return value
}

// addJSONNodes reports whether the links give their nodes' positions, as they do if they are numbers and no id is one.
func (d *document) addJSONNodes(nodes []gjson.Result, numberedLinks bool) (byPosition bool, err error) {
	byPosition, idKeys := numberedLinks, []string{"id", "key"}
	if !numberedLinks {
		idKeys = append(idKeys, "name")
	}
	for v, node := range nodes {
		id := node
		if node.IsObject() {
			id = firstMember(node, idKeys...)
			for name, value := range node.ForEach {
				if value.Type != gjson.JSON {
					d.setOfNode(name.Str, v, []byte(cellOf(value)), jsonKinds[value.Type])
				}
			}
		}
		name := strconv.Itoa(v)
		if id.Exists() {
			name, d.idsAreNames = cellOf(id), true
			byPosition = byPosition && !table.LooksNumeric(name)
		}
		if err := d.addNode([]byte(name), 0); err != nil {
			return false, err
		}
	}
	return byPosition, nil
}

var jsonKinds = map[gjson.Type]attributeKind{gjson.Number: wholeKind, gjson.True: booleanKind, gjson.False: booleanKind}
