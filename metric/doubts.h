/* Notes the literals that the machine does not tell, and on which chosen metrics depend. */
#ifndef PPE_METRIC_DOUBTS_H
#define PPE_METRIC_DOUBTS_H

#include "metric/instance.h"

void ppe_report_literals(struct ppe_metrics *metrics);

#endif
