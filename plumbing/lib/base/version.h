#ifndef ARK_BASE_VERSION_H
#define ARK_BASE_VERSION_H

#define ARK_VERSION "0.1.0"

#endif
