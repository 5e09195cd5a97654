// jemalloc reads this at start. Several threads fill the cache, so with an arena for each, every arena would grow to
// the cache's size. Each thread keeps a few small blocks of its own, and so rarely takes the arena's locks. Without the
// background thread, what a burst has freed would go back to the system only when the next one came.
extern "C" const char* const malloc_conf =
    "narenas:1,tcache_max:2048,tcache_nslots_small_max:64,dirty_decay_ms:3000,background_thread:true";
