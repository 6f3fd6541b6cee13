/* Reading eight bytes from this descriptor gives an emulated program its instruction count. */
#define COUNTER_DESCRIPTOR 100
