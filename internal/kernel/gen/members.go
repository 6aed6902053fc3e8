package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of kernel.Member.
const memberLength, memberEnd, memberBytes = 32, 40, 48

const windowBytes = 2 * vectorBytes

// members reads a line at position i. It jumps to stop at anything that it leaves to Go.
type members struct {
	line, i, size reg.Register
	stop          LabelRef
	// In the bytes from window on, specials marks those that end a plain string, and others those that are not digits.
	// Finding a value's end in these masks does not wait for memory, as loading from its start would.
	window, specials, others reg.GPVirtual
}

var quotes, backslashes, lastControls, zeros, nines = y[8], y[9], y[10], y[11], y[12]

// skipMembers is SkipMembers in package kernel.
func skipMembers() {
	function("func(members *byte, count int, line *byte, i, size int) int", "skipMembers%d", vectorBytes)
	m := members{argument("line"), argument("i"), argument("size"), newLabel("stop"), copyOf(slot("i")), GP64(), GP64()}
	member, passed, loop := argument("members"), copyOf(U32(0)), newLabel("member")
	bytes := GLOBL("memberBytes", RODATA|NOPTR)
	for k, b := range []uint32{'"', '\\', ' ' - 1, '0', 9} {
		DATA(4*k, U32(b*0x01010101))
		VPBROADCASTD(bytes.Offset(4*k), y[8+k])
	}
	m.markWindow()
	place(loop)
	same := GP64()
	VMOVDQU(m.here(), y[0])
	VPCMPEQB(at(member, 0), y[0], y[0])
	VPMOVMSKB(y[0], same.As32())
	NOTQ(same)
	TZCNTQ(same, same)
	CMPQ(same, at(member, memberLength))
	JL(m.stop)
	ADDQ(at(member, memberLength), m.i)
	CMPB(m.here(), U8('"'))
	branch(JNE, m.number, m.text)
	CMPQ(m.i, m.size)
	JGE(m.stop)
	MOVQ(m.i, at(member, memberEnd))
	ADDQ(U8(memberBytes), member)
	INCQ(passed)
	CMPQ(passed, slot("count"))
	JNE(loop)
	place(m.stop)
	Store(passed, ReturnIndex(0))
	finish()
}

func (m members) here() Mem { return indexed(m.line, m.i, 1) }

func (m members) markWindow() {
	atMost := func(x, limit reg.Register) {
		VPMINUB(x, limit, y[0])
		VPCMPEQB(x, y[0], y[0])
	}
	for half := range 2 {
		keep := func(mask reg.GPVirtual) {
			if half == 0 {
				VPMOVMSKB(y[0], mask.As32())
				return
			}
			upper := GP64()
			VPMOVMSKB(y[0], upper.As32())
			SHLQ(U8(vectorBytes), upper)
			ORQ(upper, mask)
		}
		VMOVDQU(indexed(m.line, m.window, 1).Offset(half*vectorBytes), y[1])
		atMost(y[1], lastControls)
		for _, special := range []reg.Register{quotes, backslashes} {
			VPCMPEQB(y[1], special, y[2])
			VPOR(y[2], y[0], y[0])
		}
		keep(m.specials)
		VPSUBB(zeros, y[1], y[1])
		atMost(y[1], nines)
		keep(m.others)
	}
	NOTQ(m.others)
}

// seek moves i to the next byte that the mask marks, and the window along with it.
func (m members) seek(mask reg.Register) {
	retry, slide, found := newLabel("retry"), newLabel("slide"), newLabel("found")
	place(retry)
	distance := copyOf(m.i)
	SUBQ(m.window, distance)
	CMPQ(distance, U8(windowBytes))
	JGE(slide)
	SHRXQ(distance, mask, distance)
	// The count sets the carry if there is no mark.
	TZCNTQ(distance, distance)
	JCC(found)
	LEAQ(at(m.window, windowBytes), m.i)
	place(slide)
	ADDQ(U8(windowBytes), m.window)
	CMPQ(m.window, m.size)
	JGE(m.stop)
	m.markWindow()
	JMP(retry)
	place(found)
	ADDQ(distance, m.i)
}

func (m members) text() {
	INCQ(m.i)
	m.seek(m.specials)
	CMPB(m.here(), U8('"'))
	JNE(m.stop)
	INCQ(m.i)
}

// digits passes one digit or more, and returns their count.
func (m members) digits() reg.Register {
	start := copyOf(m.i)
	m.seek(m.others)
	count := copyOf(m.i)
	SUBQ(start, count)
	JZ(m.stop)
	return count
}

func (m members) number() {
	unsigned, whole, ended, done := newLabel("unsigned"), newLabel("whole"), newLabel("ended"), newLabel("done")
	CMPB(m.here(), U8('-'))
	JNE(unsigned)
	INCQ(m.i)
	place(unsigned)
	first := GP8()
	MOVB(m.here(), first)
	count := m.digits()
	CMPB(first, U8('0'))
	JNE(whole)
	CMPQ(count, U8(1))
	JNE(m.stop)
	place(whole)
	CMPB(m.here(), U8('.'))
	JNE(ended)
	INCQ(m.i)
	m.digits()
	place(ended)
	CMPB(m.here(), U8(','))
	JE(done)
	CMPB(m.here(), U8('}'))
	JNE(m.stop)
	place(done)
}
