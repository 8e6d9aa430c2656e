"""One document for one scenario. (`report` itself is the public function.)"""
