/* A board's stored records, here the files of a folder. */
#ifndef STORAGE_H
#define STORAGE_H

#include <twinseal/provision.h>

/* Creates the folder if need be. `folder` must outlive the storage. */
ts_storage storage_in(char *folder);

#endif
