#include "peer.h"

#include <opencv2/imgproc.hpp>

#include <malloc.h>

/* cv::Canny allocates on every call. With this, the memory is reused and not faulted in anew. */
static const char *start(const be_peer_call *call) {
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
    cv::setNumThreads(int(call->threads));
    return nullptr;
}

static const char *find_edges(const be_peer_call *call) {
    const be_job *job = call->job;
    const cv::Size size(int(job->size / job->units), int(job->units));
    cv::Mat picture(size, CV_8U, job->buffers[0]), edges(size, CV_8U, job->buffers[1]);
    cv::Canny(picture, edges, job->params[0], job->params[1], 3, false);
    return nullptr;
}

BE_PEER(canny) = {start, find_edges};
