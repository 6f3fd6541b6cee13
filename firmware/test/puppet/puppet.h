/* The library on the rig, driven line by line so that a test can run it against the real server end in
 * virtual time. A request is `CLOCK VERB ARGUMENT`; the answer is one line of JSON. */
#ifndef PUPPET_H
#define PUPPET_H

#include "../rig/slots.h"

#define PUPPET_LINE_SIZE (2 * TS_MAX_FRAME_SIZE + 64)

/* Cuts up `request`. The answer lasts until the next call. */
const char *puppet_serve(char *request);

/* Called after each start, to change the primitives in the rig's ports. Their results must stay the same. */
void puppet_adjust_ports(void);

#endif
