class Queue[T]:
    def get(self, block=..., timeout=...) -> T: ...
    get_nowait = get

SimpleQueue = LifoQueue = PriorityQueue = Queue
