#pragma once

#include <curl/curl.h>

#include "base/late_library.hpp"

// These macros only count their arguments.
#undef curl_easy_getinfo
#undef curl_easy_setopt
#undef curl_multi_setopt

namespace curto {

CURTO_LATE(CURTO_LIBCURL, curl_easy_cleanup);
CURTO_LATE(CURTO_LIBCURL, curl_easy_getinfo);
CURTO_LATE(CURTO_LIBCURL, curl_easy_init);
CURTO_LATE(CURTO_LIBCURL, curl_easy_perform);
CURTO_LATE(CURTO_LIBCURL, curl_easy_setopt);
CURTO_LATE(CURTO_LIBCURL, curl_easy_strerror);
CURTO_LATE(CURTO_LIBCURL, curl_free);
CURTO_LATE(CURTO_LIBCURL, curl_multi_add_handle);
CURTO_LATE(CURTO_LIBCURL, curl_multi_cleanup);
CURTO_LATE(CURTO_LIBCURL, curl_multi_info_read);
CURTO_LATE(CURTO_LIBCURL, curl_multi_init);
CURTO_LATE(CURTO_LIBCURL, curl_multi_perform);
CURTO_LATE(CURTO_LIBCURL, curl_multi_poll);
CURTO_LATE(CURTO_LIBCURL, curl_multi_remove_handle);
CURTO_LATE(CURTO_LIBCURL, curl_multi_setopt);
CURTO_LATE(CURTO_LIBCURL, curl_multi_wakeup);
CURTO_LATE(CURTO_LIBCURL, curl_slist_append);
CURTO_LATE(CURTO_LIBCURL, curl_slist_free_all);
CURTO_LATE(CURTO_LIBCURL, curl_url);
CURTO_LATE(CURTO_LIBCURL, curl_url_cleanup);
CURTO_LATE(CURTO_LIBCURL, curl_url_get);
CURTO_LATE(CURTO_LIBCURL, curl_url_set);

}  // namespace curto
