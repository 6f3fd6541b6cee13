/* What the models share. docs/proof.md says what they cover.
 *
 * Each model is one loop of indivisible steps, of which spin tries every order. The broker is the set of
 * the frames that were ever published: any of them may arrive at any time, often, or never. */

/* The safeguard to take out, as the environment variable WITHOUT numbers it: the last of a model's list is 1.
 * So one verifier serves for all of them. */
hidden byte without;
#define READ_WITHOUT c_code { without = getenv("WITHOUT") ? atoi(getenv("WITHOUT")) : 0; }
#define HAS(safeguard) (without != safeguard)

/* A failed check prints the guarantee's number. */
hidden byte G1 = 1, G2 = 1, G3 = 1, G4 = 1, G6 = 1, G7 = 1, G10 = 1;
#define CHECK(guarantee, holds) assert(guarantee && (holds))

#define IF(condition) if :: (condition) ->
#define ELSE :: else ->
#define FI :: else fi
#define MAYBE(statements) if :: statements :: skip fi

/* Sets of small numbers. */
#define IN(set, member) (((set) >> (member)) & 1)
#define ADD(set, member) set = set | (1 << (member))
