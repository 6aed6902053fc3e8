package format

import "slices"

// The formats of text that are read.
var (
	// Text is any text whose name and first lines say no more. Each family has its own word for it.
	Text = &Format{Names: []string{"text", "lines", "edges"}, What: "text", Extensions: []string{"txt", "edgelist"}}
	CSV  = &Format{Names: []string{"csv"}, What: "CSV", Extensions: []string{"csv"}}
	TSV  = &Format{Names: []string{"tsv"}, What: "TSV", Extensions: []string{"tsv", "tab"}}

	JSONLines = &Format{
		Names: []string{"jsonl"}, What: "JSON Lines", Extensions: []string{"jsonl", "ndjson", "json"},
		start: startsLike(`^\s*\{[ \t]*(\}|"[^\n]*(\}[ \t\r]*\n|$))`),
	}
	WebLog = &Format{
		Names: []string{"combined"}, What: "a web server's log",
		start: startsLike(`^\s*[^"\n]+ \[[^\]\n]+\] "[^\n]*" \d{3} `), guessed: true,
	}
	// W3CLog is the extended log format of IIS and CloudFront.
	W3CLog = &Format{
		Names: []string{"w3c"}, What: "a log with a #Fields header", isTable: true,
		start: startsLike(`^\s*(#.*\n\s*)*#Fields:[^,\n]+(\n|$)`),
	}
	ZeekLog = &Format{
		Names: []string{"zeek"}, What: "a Zeek log", isTable: true,
		start: startsLike(`^\s*#(separator |fields\t)`),
	}
	MatrixMarket = &Format{
		Names: []string{"mtx"}, What: "Matrix Market", Extensions: []string{"mtx", "mm"},
		start: startsLike(`(?i)^\s*%[% ]*matrixmarket`),
	}
	LIBSVM = &Format{
		Names: []string{"libsvm"}, What: "LIBSVM", Extensions: []string{"libsvm", "svm", "svmlight"},
		start: startsLike(`^(#.*\n|[-+.,\d]+\s*\n)*[-+.,\d]+([ \t]+qid:\d+)?[ \t]+\d+:[-+.\deE]+\s`), guessed: true,
	}
	GML = &Format{
		Names: []string{"gml"}, What: "GML", Extensions: []string{"gml"},
		start: startsLike(`(?i)^(\s*(#|creator\s|version\s).*\n)*\s*graph\s*\[`),
	}
	GraphML = &Format{Names: []string{"graphml"}, What: "GraphML", Extensions: []string{"graphml"}, start: startsLike(xmlProlog + `<graphml\b`)}
	GEXF    = &Format{Names: []string{"gexf"}, What: "GEXF", Extensions: []string{"gexf"}, start: startsLike(xmlProlog + `<gexf\b`)}
	METIS   = &Format{Names: []string{"metis"}, What: "METIS", Extensions: []string{"graph", "mgraph", "metis"}}
	// Pajek has no extension here, since many a file named .net is a plain list of edges.
	Pajek = &Format{Names: []string{"pajek"}, What: "a Pajek network", start: startsLike(`(?i)^(\s*%.*\n)*\s*\*(vertices|network)\s`)}
)

// JSONDocument shares an extension with JSON Lines. Keys are read from its array of records.
var JSONDocument = &Format{
	Names: []string{"json-array"}, What: "one JSON document", Advice: "save it as CSV, or with a record on each line",
	start: startsLike(`^\s*(\{\s*"|\[\s*([{\[]|"[^"]*"\s*[,\]]|[-+.\deE]+\s*,))`),
}

const xmlProlog = `(?s)^(\s*(<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>]*>))*\s*`

// The binary formats that are read. An image's decoder is chosen by the standard library.
var (
	Parquet = &Format{Names: []string{"parquet"}, What: "Parquet", Extensions: []string{"parquet", "pq"}, Magic: []string{"PAR1"}}
	NPY     = &Format{Names: []string{"npy"}, What: "a NumPy array", Extensions: []string{"npy"}, Magic: []string{"\x93NUMPY"}}
	NPZ     = &Format{
		Names: []string{"npz"}, What: "a zip archive or a workbook", Extensions: []string{"npz"}, Magic: []string{"PK\x03\x04"},
		Advice: "unpack it, or save the sheet as CSV",
	}
	Word2Vec = &Format{Names: []string{"word2vec"}, What: "binary word2vec", binaryStart: startsLike(`^\d+ \d+\n[^ \n\x00]+ `)}
	Saved    = &Format{What: "a saved summary or model", Magic: []string{"\x89CIRCA"}, Advice: "merge and apply read those, and a summary that is named .circa can stand for its data"}
)

// The codecs, which are undone before any other format is looked for.
var (
	Gzip = &Format{What: "gzip-compressed", Extensions: []string{"gz", "gzip"}, Magic: []string{"\x1f\x8b"}}
	// Zstd may open with any of 16 skippable frames.
	Zstd = &Format{What: "zstd-compressed", Extensions: []string{"zst", "zstd"}, Magic: append(magics("", 0x50, 0x5f, "\x2a\x4d\x18"), "\x28\xb5\x2f\xfd")}
	// Bzip2 has a level, and then the mark of a block or, if the first member is empty, of the end.
	Bzip2 = &Format{
		What: "bzip2-compressed", Extensions: []string{"bz2"},
		Magic: slices.Concat(magics("BZh", '1', '9', "1AY&SY"), magics("BZh", '1', '9', "\x17\x72\x45\x38\x50\x90")),
	}
	Codecs = []*Format{Gzip, Zstd, Bzip2}
)

// magics returns a magic for each value of the byte between a prefix and a suffix.
func magics(prefix string, first, last byte, suffix string) (all []string) {
	for b := first; b <= last; b++ {
		all = append(all, prefix+string([]byte{b})+suffix)
	}
	return all
}

const (
	saveAsTable = "save it as Parquet or CSV"
	saveAsArray = "save the array as .npy"
	saveAsEdges = "save it as an edge list, GraphML or GML"
)

// registry is searched in order. The formats that have no variable are only refused by name. Those that
// are binary have no extension here, since many a file named .xls holds text.
var registry = []*Format{
	Text, CSV, TSV, JSONLines, WebLog, W3CLog, ZeekLog, MatrixMarket, LIBSVM, GML, GraphML, GEXF, METIS, Pajek,
	Parquet, NPY, NPZ, Saved, Gzip, Zstd, Bzip2, Word2Vec, JSONDocument,

	{What: "XML or HTML", Extensions: []string{"xml"}, start: startsLike(`(?i)^\s*<(\?xml|!doctype|html)\b`)},
	{What: "a DOT graph", Extensions: []string{"dot", "gv"}, start: startsLike(`(?i)^(\s*(//|#).*\n)*\s*(strict\s+)?(di)?graph(\s+("[^"]*"|\S+))?\s*\{`), Advice: saveAsEdges},
	{What: "a GDF graph", Extensions: []string{"gdf"}, start: startsLike(`(?i)^\s*(node|edge)def>`), Advice: saveAsEdges},
	{What: "a UCINET DL graph", Extensions: []string{"dl"}, start: startsLike(`(?i)^\s*dl[\s,]+n\s*=`), Advice: saveAsEdges},
	{What: "a DIMACS graph", start: startsLike(`^(c\b.*\n|\s*\n)*p (edge|col|sp|max|min) \d+ \d+`), Advice: saveAsEdges},
	{What: "a SIF graph", Extensions: []string{"sif"}, Advice: saveAsEdges},
	{What: "an adjacency list", Extensions: []string{"adjlist"}, Advice: saveAsEdges},
	{
		What: "Harwell-Boeing or Rutherford-Boeing", start: startsLike(`(?i)^.*\n[ \d]+\r?\n[rcpiq][suhzr][ae]( +\d+){3}.*\n *\(`),
		Advice: "take the Matrix Market copy, or make one with readHB and writeMM of R's Matrix package",
	},
	{What: "ARFF", Extensions: []string{"arff"}, start: startsLike(`(?i)^(\s*%.*\n)*\s*@relation\s`), Advice: "save it as CSV"},

	{What: "xz-compressed", Magic: []string{"\xfd7zXZ\x00"}, Advice: "pipe it through xz -dc"},
	{What: "lz4-compressed", Magic: []string{"\x04\x22\x4d\x18"}, Advice: "pipe it through lz4 -dc"},
	{What: "Snappy-compressed", Magic: []string{"\xff\x06\x00\x00sNaPpY"}, Advice: "unpack it"},
	{What: "made by compress", Magic: []string{"\x1f\x9d"}, Advice: "pipe it through gzip -dc"},
	{What: "a 7z archive", Magic: []string{"7z\xbc\xaf\x27\x1c"}, Advice: "unpack it"},
	{What: "a RAR archive", Magic: []string{"Rar!\x1a\x07"}, Advice: "unpack it"},
	{What: "a tar archive", Magic: []string{"ustar"}, Offset: 257, Advice: "unpack it, or pipe it through tar -xO"},
	{What: "an Excel workbook", Magic: []string{"\xd0\xcf\x11\xe0"}, Advice: "save the sheet as CSV"},
	{What: "Arrow or Feather", Magic: []string{"ARROW1", "FEA1", "\xff\xff\xff\xff"}, Advice: saveAsTable},
	{What: "ORC", Magic: []string{"ORC"}, Advice: saveAsTable},
	{What: "Avro", Magic: []string{"Obj\x01"}, Advice: saveAsTable},
	{What: "a SQLite database", Magic: []string{"SQLite format 3\x00"}, Advice: "export the table as CSV"},
	{What: "a DuckDB database", Magic: []string{"DUCK"}, Offset: 8, Advice: "export the table as Parquet"},
	{What: "HDF5", Magic: []string{"\x89HDF"}, Advice: saveAsArray},
	{What: "a MATLAB file", Magic: []string{"MATLAB "}, Advice: saveAsArray},
	{What: "a fastText model", Magic: []string{"\xba\x16\x4f\x2f"}, Advice: "give the .vec file that comes with it"},
	{What: "a Python pickle", Magic: magics("\x80", 2, 5, ""), Advice: saveAsTable},
	{What: "an R data file", Magic: []string{"RDX", "X\n\x00\x00"}, Advice: saveAsTable},
	{What: "a PDF document", Magic: []string{"%PDF-"}},
	{What: "a PNG image", Magic: []string{"\x89PNG"}},
	{What: "a JPEG image", Magic: []string{"\xff\xd8\xff"}},
	{What: "a TIFF image", Magic: []string{"II*\x00", "MM\x00*"}},
	{What: "a WebP image", Magic: []string{"WEBP"}, Offset: 8},
}
