#pragma once

#include <librdkafka/rdkafka.h>

#include "base/late_library.hpp"

namespace curto {

CURTO_LATE(CURTO_LIBRDKAFKA, rd_kafka_commit);
CURTO_LATE(CURTO_LIBRDKAFKA, rd_kafka_conf_destroy);
CURTO_LATE(CURTO_LIBRDKAFKA, rd_kafka_conf_new);
CURTO_LATE(CURTO_LIBRDKAFKA, rd_kafka_conf_set);
CURTO_LATE(CURTO_LIBRDKAFKA, rd_kafka_conf_set_dr_msg_cb);
CURTO_LATE(CURTO_LIBRDKAFKA, rd_kafka_conf_set_log_cb);
CURTO_LATE(CURTO_LIBRDKAFKA, rd_kafka_conf_set_opaque);
CURTO_LATE(CURTO_LIBRDKAFKA, rd_kafka_consumer_poll);
CURTO_LATE(CURTO_LIBRDKAFKA, rd_kafka_destroy);
CURTO_LATE(CURTO_LIBRDKAFKA, rd_kafka_err2str);
CURTO_LATE(CURTO_LIBRDKAFKA, rd_kafka_error_code);
CURTO_LATE(CURTO_LIBRDKAFKA, rd_kafka_error_destroy);
CURTO_LATE(CURTO_LIBRDKAFKA, rd_kafka_flush);
CURTO_LATE(CURTO_LIBRDKAFKA, rd_kafka_message_destroy);
CURTO_LATE(CURTO_LIBRDKAFKA, rd_kafka_message_errstr);
CURTO_LATE(CURTO_LIBRDKAFKA, rd_kafka_new);
CURTO_LATE(CURTO_LIBRDKAFKA, rd_kafka_poll_set_consumer);
CURTO_LATE(CURTO_LIBRDKAFKA, rd_kafka_produceva);
CURTO_LATE(CURTO_LIBRDKAFKA, rd_kafka_subscribe);
CURTO_LATE(CURTO_LIBRDKAFKA, rd_kafka_topic_partition_list_add);
CURTO_LATE(CURTO_LIBRDKAFKA, rd_kafka_topic_partition_list_destroy);
CURTO_LATE(CURTO_LIBRDKAFKA, rd_kafka_topic_partition_list_new);

}  // namespace curto
