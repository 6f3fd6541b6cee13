/* What Arduino gives a sketch, as far as a computer can. Each source of an application starts with it. */
#ifndef SKETCH_H
#define SKETCH_H

#define RTC_DATA_ATTR

#ifdef __cplusplus
extern "C" {
#endif

void setup(void);
void loop(void);

#ifdef __cplusplus
}
#endif
#endif
