#include "search/tree_share.h"

/* A branch leaves out the literals of the earlier ones, so it is smaller than they are. Of the
 * pairs among n literals, the share that avoids the first i is about (1 - i/n) squared. */
static double share_from(const OpenNode *node, size_t first) {
  double later = 1 - (double)first / (double)node->branches;
  return later * later;
}

double tree_share(const OpenNode *node, size_t first, size_t end) {
  double share = share_from(node, first) - share_from(node, end);
  for (; node->parent; node = node->parent)
    share *= share_from(node->parent, node->step.branch) -
             share_from(node->parent, node->step.branch + 1);
  return share;
}
