"""At most one send call for a revision: request, reserve, record what came of it, settle."""
