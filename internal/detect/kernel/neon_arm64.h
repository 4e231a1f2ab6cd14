// The NEON instructions that Go's assembler lacks. They take the numbers of vector
// registers in Go's order: the result is last, and FSUB4(m, n, d) sets d to n - m.
#define ENCODE(opcode, m, n, d) WORD $((opcode) | (m)<<16 | (n)<<5 | (d))

// On four floats.
#define FADD4(m, n, d)  ENCODE(0x4E20D400, m, n, d)
#define FSUB4(m, n, d)  ENCODE(0x4EA0D400, m, n, d)
#define FMUL4(m, n, d)  ENCODE(0x6E20DC00, m, n, d)
#define FDIV4(m, n, d)  ENCODE(0x6E20FC00, m, n, d)
#define FMAX4(m, n, d)  ENCODE(0x4E20F400, m, n, d)
#define FMIN4(m, n, d)  ENCODE(0x4EA0F400, m, n, d)
#define FADDP4(m, n, d) ENCODE(0x6E20D400, m, n, d)
#define FMAXP4(m, n, d) ENCODE(0x6E20F400, m, n, d)
#define FABS4(n, d)     ENCODE(0x4EA0F800, 0, n, d)
#define FSQRT4(n, d)    ENCODE(0x6EA1F800, 0, n, d)

// From integers, to integers towards zero, and to the nearest integers.
#define SCVTF4(n, d)  ENCODE(0x4E21D800, 0, n, d)
#define FCVTZS4(n, d) ENCODE(0x4EA1B800, 0, n, d)
#define FCVTNS4(n, d) ENCODE(0x4E21A800, 0, n, d)

// SDOT adds to each lane of d the dot product of that lane of n and one lane of m, as signed bytes.
#define SDOT(m, lane, n, d) ENCODE(0x4F80E000 | ((lane)&1)<<21 | ((lane)>>1)<<11, m, n, d)

// The 16-bit products of the lower (1) or upper (2) signed bytes, which SMLAL adds to d.
#define SMULL1(m, n, d) ENCODE(0x0E20C000, m, n, d)
#define SMULL2(m, n, d) ENCODE(0x4E20C000, m, n, d)
#define SMLAL1(m, n, d) ENCODE(0x0E208000, m, n, d)
#define SMLAL2(m, n, d) ENCODE(0x4E208000, m, n, d)

// SADALP adds neighbouring 16-bit numbers to the 32-bit lanes of d.
#define SADALP(n, d) ENCODE(0x4E606800, 0, n, d)

#define CLEAR(a, b, c, d) \
	VMOVI $0, a.B16; \
	VMOVI $0, b.B16; \
	VMOVI $0, c.B16; \
	VMOVI $0, d.B16
