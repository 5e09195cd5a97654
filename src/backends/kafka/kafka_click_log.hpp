#pragma once

#include <memory>
#include <string_view>

#include "store/click_log.hpp"

namespace curto {

// The click log as a Kafka topic, which the workers read as one consumer group. `url` is
// kafka://HOST:PORT[,HOST:PORT...]/TOPIC[?PROPERTY=VALUE&...], with librdkafka's properties.
// It connects when it is first used, as a producer or as a consumer.
Result<std::unique_ptr<ClickLog>> open_kafka_click_log(std::string_view url);

}  // namespace curto
