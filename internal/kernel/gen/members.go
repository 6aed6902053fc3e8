package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of kernel.Member.
const memberLength, memberEnd, memberBytes = 32, 40, 48

// members reads a line at position i. It jumps to stop at anything that it leaves to Go.
type members struct {
	line, i, size reg.Register
	stop          LabelRef
}

// skipMembers is SkipMembers in package kernel.
func skipMembers() {
	function("func(members *byte, count int, line *byte, i, size int) int", "skipMembers%d", vectorBytes)
	m := members{argument("line"), argument("i"), argument("size"), newLabel("stop")}
	member, passed, loop := argument("members"), copyOf(U32(0)), newLabel("member")
	for k, b := range []byte{'"', '\\', ' ' - 1, '0', 9} {
		VMOVQ(copyOf(U32(b)), y[8+k].AsX())
		VPBROADCASTB(y[8+k].AsX(), y[8+k])
	}
	place(loop)
	VMOVDQU(m.here(), y[0])
	VPCMPEQB(at(member, 0), y[0], y[0])
	CMPQ(trailingZeros(unmarked()), at(member, memberLength))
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

func marked() reg.GPVirtual {
	mask := GP64()
	VPMOVMSKB(y[0], mask.As32())
	return mask
}

func unmarked() reg.GPVirtual {
	mask := marked()
	NOTQ(mask)
	return mask
}

func trailingZeros(mask reg.Register) reg.Register {
	count := GP64()
	TZCNTQ(mask, count)
	return count
}

// markAtMost marks the bytes of x that are no greater than those of limit.
func markAtMost(x, limit reg.Register) {
	VPMINUB(x, limit, y[0])
	VPCMPEQB(x, y[0], y[0])
}

func (m members) text() {
	quote, backslash, lastControl, more := y[8], y[9], y[10], newLabel("more")
	ADDQ(I8(1-vectorBytes), m.i)
	place(more)
	ADDQ(U8(vectorBytes), m.i)
	CMPQ(m.i, m.size)
	JGE(m.stop)
	VMOVDQU(m.here(), y[1])
	markAtMost(y[1], lastControl)
	for _, special := range []reg.Register{quote, backslash} {
		VPCMPEQB(y[1], special, y[2])
		VPOR(y[2], y[0], y[0])
	}
	// The count sets the carry if there is no mark.
	length := trailingZeros(marked())
	JCS(more)
	ADDQ(length, m.i)
	CMPB(m.here(), U8('"'))
	JNE(m.stop)
	INCQ(m.i)
}

// digits passes one digit or more, up to a vector of them, and returns their count.
func (m members) digits() reg.Register {
	zero, nine := y[11], y[12]
	CMPQ(m.i, m.size)
	JGE(m.stop)
	VMOVDQU(m.here(), y[1])
	VPSUBB(zero, y[1], y[1])
	markAtMost(y[1], nine)
	count := trailingZeros(unmarked())
	JZ(m.stop)
	ADDQ(count, m.i)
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
